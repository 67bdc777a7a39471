import tensorflow as tf


def use(tensor):
    print(float(tf.reduce_sum(tf.cast(tensor, tf.float32))) > 0)


def shapes():
    wide = tf.raw_ops.Empty(shape=[2, 70000], dtype=tf.uint8)
    use(wide[1, 66000])  # USE wide
    deep = tf.raw_ops.Empty(shape=[1, 2, 1, 2, 1, 2, 3], dtype=tf.int64)
    use(tf.reshape(deep, [-1])[23])  # USE deep
    scalar = tf.raw_ops.Empty(shape=[], dtype=tf.float16)
    use(scalar)  # USE scalar


def two_variables():
    start = tf.raw_ops.Empty(shape=[3, 2], dtype=tf.float32)
    first = tf.Variable(start, name="first")  # COPY first
    second = tf.Variable(tf.zeros([3, 2]), name="second")
    second.assign(first)  # COPY second
    use(second[2, 1])  # USE variables


def recycled_memory():
    for _ in range(2):
        tf.ones([512, 1024]) + 1
    stale = tf.raw_ops.Empty(shape=[512, 1024], dtype=tf.float32)
    use(stale[500, 3])  # USE stale


@tf.function
def two_nodes():
    left = tf.raw_ops.Empty(shape=[2], dtype=tf.int32, name="left")
    return left, tf.raw_ops.Empty(shape=[2], dtype=tf.int32)


def graph_names():
    a, b = two_nodes()
    use(a[1])  # USE left
    use(b[1])  # USE unnamed


shapes()
two_variables()
recycled_memory()
graph_names()
print(tf.strings.join([tf.constant(["a", "b"]), "c"]).numpy())
