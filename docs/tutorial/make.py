"""Writes the tutorial's dumps with NumPy."""

import numpy as np

rng = np.random.default_rng(7)
x = rng.standard_normal((6, 200)).astype(np.float32)
weight = rng.uniform(0.5, 1.5, 200).astype(np.float32)
mean_square = np.mean(np.square(x, dtype=np.float64), axis=-1, keepdims=True)

np.save("x.npy", x)
np.save("weight.npy", weight)
np.save("y.npy", (x / np.sqrt(mean_square + 1e-5) * weight).astype(np.float32))
