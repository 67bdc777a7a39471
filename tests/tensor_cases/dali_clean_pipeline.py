# about: a reader, a decoder and common operators run repeatedly on both executors, with changing shapes
# expect: clean
import os
import tempfile

import numpy as np
from nvidia.dali import fn, pipeline_def, types


@pipeline_def(batch_size=2, num_threads=2, device_id=None, seed=1)
def augment(files):
    encoded, labels = fn.readers.file(files=files)
    images = fn.decoders.image(encoded)
    small = fn.resize(images, resize_x=12, resize_y=10)
    turned = fn.rotate(images, angle=fn.random.uniform(range=(-20, 20)), fill_value=0)
    mirror = fn.random.coin_flip()
    normal = fn.crop_mirror_normalize(small, crop=(8, 8), mean=[128] * 3, std=[64] * 3, mirror=mirror)
    flat = fn.reshape(normal, shape=[-1]) * 2 + types.Constant(np.arange(192, dtype=np.float32))
    padded = fn.pad(fn.transpose(turned, perm=[2, 0, 1]))
    return flat, padded, fn.gaussian_blur(small, sigma=1.0), fn.one_hot(labels, num_classes=4), images[2:5]


with tempfile.TemporaryDirectory() as folder:
    files = [os.path.join(folder, f"{i}.ppm") for i in range(3)]
    for i, path in enumerate(files):
        with open(path, "wb") as file:
            file.write(b"P6\n%d 16\n255\n" % (20 - 2 * i) + bytes(range(48)) * (20 - 2 * i))
    for dynamic in (False, True):
        pipe = augment(files, exec_dynamic=dynamic)
        for _ in range(4):
            print([float(np.array(sample).sum()) for batch in pipe.run() for sample in batch])
