# about: Keras fits and evaluates a small convolutional network, and a gradient tape takes a step
# expect: clean
import numpy as np
import tensorflow as tf

random = np.random.default_rng(0)
images = random.normal(size=(16, 8, 8, 3)).astype("float32")
labels = random.integers(3, size=16)
layers = tf.keras.layers
model = tf.keras.Sequential(
    [
        layers.Input((8, 8, 3)),
        layers.Conv2D(4, 3, activation="relu"),
        layers.BatchNormalization(),
        layers.MaxPooling2D(),
        layers.Flatten(),
        layers.Dropout(0.1),
        layers.Dense(3, activation="softmax"),
    ]
)
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(images, labels, batch_size=8, epochs=2, verbose=0)
print(model.predict(images, verbose=0).argmax(1))
with tf.GradientTape() as tape:
    loss = tf.reduce_mean(model(images) ** 2)
print([float(tf.norm(gradient)) for gradient in tape.gradient(loss, model.trainable_variables)])
