"""Writes figures.json: seeded scenarios, with what NumPy measures and decides on each, in f64.

The values come from an integer hash, which test/compare/numpy.test.ts repeats, so none are stored.
"""
import json
from pathlib import Path

import numpy as np

TYPES = {"f16": (np.float16, 2e-3, 2.0**-24), "f32": (np.float32, 2e-5, 2.0**-126), "f64": (np.float64, 2e-5, 2.0**-1074)}
SHAPES = [[5, 7], [31], [9001], [67, 131], [3, 4, 40], [600, 33], [2, 1, 20000], [1500, 8]]


def uniform(count, seed):
    bits = np.arange(count, dtype=np.uint32) + np.uint32(seed * 1000003)
    for factor in (0x85EBCA6B, 0xC2B2AE35):
        bits = (bits ^ (bits >> 15)) * np.uint32(factor)
    return (bits ^ (bits >> 16)) / 2.0**31 - 1


def build(seed, shape, dtype, error, zeros, needle, quiet):
    count = int(np.prod(shape))
    ref = uniform(count, seed) + uniform(count, seed + 1)
    ref[uniform(count, seed + 2) < zeros] = 0
    ref[: shape[-1]] *= quiet
    got = ref + error * uniform(count, seed + 3) * (ref != 0)
    got[count // 3] += needle
    return [side.astype(TYPES[dtype][0]) for side in (got, ref)]


def default_rules(got, ref, width, r, step):
    width = width if width >= 32 else ref.size
    got, ref = got.reshape(-1, width), ref.reshape(-1, width)
    live = (got != 0) | (ref != 0)
    size, d = np.abs(ref), np.maximum(np.abs(got - ref) - step, 0)
    means = [size.sum(axis, keepdims=True) / np.maximum(live.sum(axis, keepdims=True), 1) for axis in (0, 1)]
    mismatches = int((d > 10 * r * (size + np.maximum(*means))).sum())
    lines_hold = ((d.sum(1) <= 4 * r * size.sum(1)) | (live.sum(1) < 32)).all()
    return bool(d.sum() <= r * size.sum() and lines_hold and mismatches == 0), mismatches


def measure(scenario):
    got, ref = build(**scenario)
    a, b = got.astype(np.float64), ref.astype(np.float64)
    low = -(2 ** (8 * got.itemsize - 1))
    ordered = [[v if v >= 0 else low - v for v in side.view(f"i{side.itemsize}").tolist()] for side in (got, ref)]
    _, r, step = TYPES[scenario["dtype"]]
    passes, mismatches = default_rules(a, b, scenario["shape"][-1], r, step)
    return {
        "passes": passes,
        "mismatches": mismatches,
        "notClose": int((~np.isclose(a, b, rtol=r, atol=r / 4)).sum()),
        "relL1": np.abs(a - b).sum() / np.abs(b).sum(),
        "relRms": np.sqrt(((a - b) ** 2).sum() / (b**2).sum()),
        "maxAbs": np.abs(a - b).max(),
        "cosine": a @ b / np.linalg.norm(a) / np.linalg.norm(b),
        "maxUlp": float(max(abs(x - y) for x, y in zip(*ordered))),
    }


draw = np.random.default_rng(7)
pick = lambda items: items[draw.integers(len(items))]
lines = []
for seed in range(4, 404, 4):
    dtype = pick(["f32", "f32", "f16", "f64"])
    r = TYPES[dtype][1]
    scenario = {
        "seed": seed,
        "shape": pick(SHAPES),
        "dtype": dtype,
        "error": r * pick([0.3, 0.3, 1.1, 1.6, 20]),
        "zeros": pick([-1, -1, 0.6]),
        "needle": r * pick([0, 0, 12, 40]),
        "quiet": pick([1, 1, 1, 0.03125]),
    }
    lines.append(json.dumps([scenario, measure(scenario)]))
(Path(__file__).parent / "figures.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
