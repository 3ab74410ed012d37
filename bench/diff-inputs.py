"""Writes the inputs of diff.mjs beside got.npy and ref.npy, most of them 64M elements each.

usage: diff-inputs.py DIR
"""
import sys
import zipfile
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
draw = np.random.default_rng(2)


def save_bf16(path, values):
    np.save(path, (values.view(np.uint32) >> 16).astype(np.uint16).view("V2"))


def save_layers(path, values, count=256):
    np.savez(path, **{f"layer.{i}": x for i, x in enumerate(np.split(values, count))})


def save_blocks(path, elements, size, scales, flipped):
    """Random codes under small f16 scales, as a headerless dump. One code differs where flipped."""
    blocks = np.random.default_rng(3).integers(0, 256, (2**26 // elements, size), dtype=np.uint8)
    for at in scales:
        blocks[:, at + 1] = 0x20 + blocks[:, at + 1] % 8
    blocks[0, size // 2] ^= flipped
    blocks.tofile(path)


for side in ("got", "ref"):
    values = np.load(folder / f"{side}.npy")
    np.save(folder / f"{side}-f16.npy", values.astype(np.float16))
    save_bf16(folder / f"{side}-bf16.npy", values)
    np.save(folder / f"{side}-fortran.npy", np.asfortranarray(values))
    np.save(folder / f"{side}-flat.npy", values.ravel())
    save_layers(folder / f"{side}-layers.npz", values)
    with zipfile.ZipFile(folder / f"{side}-deflated.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(folder / f"{side}.npy", "x.npy")
    save_blocks(folder / f"{side}.q8_0", 32, 34, [0], side == "got")
    save_blocks(folder / f"{side}.q4_k", 256, 144, [0, 2], side == "got")
    with open(folder / f"{side}-huge.f32", "wb") as huge:
        for _ in range(10):
            values.tofile(huge)
    np.save(folder / f"{side}-small.npy", values[:64, :64])
noisy = values + 0.01 * draw.standard_normal(values.shape, dtype=np.float32)
save_layers(folder / "got-noisy-layers.npz", noisy)


def save_faulty_layers(count):
    """Each tensor has one of eight faults, drawn at random."""
    faults = [
        lambda x, wobble: 2 * x,
        lambda x, wobble: np.roll(x, 1, 1),
        lambda x, wobble: x + wobble,
        lambda x, wobble: x.T.reshape(x.shape),
        lambda x, wobble: x * (np.arange(8192) < 8000),
        lambda x, wobble: x + 100 * wobble[:1],
        lambda x, wobble: x.astype(np.float16),
        lambda x, wobble: x[:, np.arange(8192) ^ 1],
    ]
    parts = zip(np.split(values, count), np.split(noisy - values, count))
    got = [faults[draw.integers(len(faults))](*part).astype(np.float32, order="C") for part in parts]
    save_layers(folder / f"got-faults-{count}.npz", np.concatenate(got), count)
    save_layers(folder / f"ref-faults-{count}.npz", values, count)


for count in (16, 256, 1024):
    save_faulty_layers(count)
for side in ("got", "ref"):
    masked = np.load(folder / f"{side}.npy")
    masked[:, 6144:] -= 1e3
    np.save(folder / f"{side}-masked.npy", masked)
np.save(folder / "got-rows.npy", values * np.linspace(1, 2, 8192, dtype=np.float32)[:, None])
np.save(folder / "got-transposed.npy", np.ascontiguousarray(values.T))
np.save(folder / "got-noisy.npy", noisy)
