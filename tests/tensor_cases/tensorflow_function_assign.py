# about: a traced function assigns a tensor whose last row was never filled, and eager code reads the variable
# expect: bug
# tensor: {"name": "table", "dtype": "float64", "shape": [3, 5]}
# index: 2 *
import sys

import tensorflow as tf

fixed = "fixed" in sys.argv[1:]
state = tf.Variable(tf.zeros([3, 5], tf.float64), name="state")


@tf.function
def refill(rows):
    table = tf.raw_ops.Empty(shape=[3, 5], dtype=tf.float64, name="table")
    state.assign(tf.tensor_scatter_nd_update(table, rows[:, None], tf.ones([tf.size(rows), 5], tf.float64)))


refill(tf.range(3 if fixed else 2))
if float(tf.reduce_sum(state)) > 1.0:  # USE
    print("positive")
