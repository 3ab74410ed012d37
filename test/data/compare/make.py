"""Writes got.npz, ref.npz and figures.json: what NumPy measures on each pair, in f64."""
import json
from pathlib import Path

import numpy as np

draw = np.random.default_rng(7)
here = Path(__file__).parent


def noisy(shape, size, dtype):
    ref = draw.standard_normal(shape)
    return (ref + size * draw.standard_normal(shape)).astype(dtype), ref.astype(dtype)


pairs = {
    "small": noisy((5, 7), 1e-3, np.float32),
    "ragged": noisy((67, 131), 1e-4, np.float32),
    "half": noisy((9001,), 1e-2, np.float16),
    "double": noisy((3, 4, 40), 1e-9, np.float64),
    "fortran": tuple(map(np.asfortranarray, noisy((6, 5, 33), 1e-2, np.float32))),
}
figures = {}
for name, (got, ref) in pairs.items():
    a, b = got.astype(np.float64).ravel(), ref.astype(np.float64).ravel()
    bits = [x.ravel().view(f"i{x.itemsize}").tolist() for x in (got, ref)]
    low = -(2 ** (8 * got.itemsize - 1))
    order = [[v if v >= 0 else low - v for v in side] for side in bits]
    figures[name] = {
        "relL1": np.abs(a - b).sum() / np.abs(b).sum(),
        "relRms": np.sqrt(((a - b) ** 2).sum() / (b**2).sum()),
        "maxAbs": np.abs(a - b).max(),
        "meanAbsRef": np.abs(b).mean(),
        "cosine": a @ b / np.linalg.norm(a) / np.linalg.norm(b),
        "maxUlp": max(abs(x - y) for x, y in zip(*order)),
        "notClose": int((~np.isclose(a, b, rtol=1e-3, atol=1e-4)).sum()),
    }
np.savez_compressed(here / "got.npz", **{name: got for name, (got, _) in pairs.items()})
np.savez(here / "ref.npz", **{name: ref for name, (_, ref) in pairs.items()})
(here / "figures.json").write_text(json.dumps(figures, indent=2) + "\n")
