"""Embeds two sentences with a real model, three times so that the memory pattern is used, and prints the results."""

import sys

import numpy as np
import onnxruntime as ort

session = ort.InferenceSession(sys.argv[1])
tokens = np.array([[101, 2023, 2003, 1037, 3231, 6251, 1012, 102], [101, 7592, 2088, 102, 0, 0, 0, 0]])
feed = {"input_ids": tokens, "attention_mask": (tokens != 0).astype(np.int64), "token_type_ids": np.zeros_like(tokens)}
print(np.ravel([session.run(None, feed) for _ in range(3)]).tolist())
