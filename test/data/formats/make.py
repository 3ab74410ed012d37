"""Writes made/ with the real libraries, and the values that they give for each tensor.

usage: make.py LIBGGML_BASE    (needs numpy, ml_dtypes, torch, safetensors and gguf)

samples/ was written by the same libraries, and has its own expected.json.
"""
import collections
import ctypes
import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import gguf
import ml_dtypes
import numpy as np
import torch
from safetensors.torch import save_file

ggml = ctypes.CDLL(sys.argv[1])
here = Path(__file__).resolve().parent
shutil.rmtree(here / "made", ignore_errors=True)
(here / "made").mkdir()
os.chdir(here / "made")
draw = np.random.default_rng(3)
torch.manual_seed(3)
expected = {}


def expect(reference, array):
    values = array.detach().flatten().tolist() if torch.is_tensor(array) else array.ravel().tolist()
    words = [str(int(v)) if isinstance(v, int) else repr(v).replace("inf", "Infinity") for v in values]
    expected[reference] = {"shape": list(array.shape), "values": " ".join(words)}


# NumPy: every type at its extremes, in both byte orders and both element orders.
arrays = {}
for code in ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]:
    limits = (np.finfo if code[0] == "f" else np.iinfo)(code)
    values = np.array([limits.min, limits.max, limits.max - 1, 0, 1, 77], code).reshape(2, 3)
    arrays[code] = values
    arrays[f"{code}-big-fortran"] = np.asfortranarray(values.astype(f">{code}"))
arrays["cube"] = np.asfortranarray(draw.standard_normal((2, 3, 4)).astype("f2"))
arrays["größe/µ"] = np.array([True, False])
for name, array in arrays.items():
    expect(f"types.npz#{name}", array)
others = {"complex": np.ones(2, "c8"), "record": np.zeros(2, [("shape", "f4", (2,))])}
np.savez_compressed("types.npz", **arrays, **others, objects=np.array([{}, 1], object))

with open("version3.npy", "wb") as file:
    np.lib.format.write_array(file, arrays["f4"], version=(3, 0))
expect("version3.npy", arrays["f4"])
with open("appended.npy", "wb") as file:
    for at, code in enumerate(["i2", "f8"]):
        np.save(file, arrays[code])
        expect(f"appended.npy#{at}", arrays[code])
np.save("fp8.npy", np.array([0.5, -448, 3], ml_dtypes.float8_e4m3fn))

limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 8
np.savez("zip64.npz", b=arrays["f4"], a=arrays["i4"])
zipfile.ZIP64_LIMIT = limit
expect("zip64.npz#a", arrays["i4"])

table = draw.standard_normal((3, 4))
for name, options in {"savetxt.txt": {"header": "a b c d"}, "savetxt.csv": {"delimiter": ","}}.items():
    np.savetxt(name, table, **options)
    expect(name, table)
Path("arrays.json").write_text(json.dumps({"z": {"x": [1.5, np.nan, -np.inf]}, "ids": arrays["i8"].tolist()}))
expect("arrays.json#z.x", np.array([1.5, np.nan, -np.inf]))
expect("arrays.json#ids", arrays["i8"])

# PyTorch: nesting, parameters, views of one storage, and values that are not tensors.
base = torch.randn(4, 6)
tagged = torch.randn(2)
tagged.note = "a tensor with an attribute"
flat = {
    "model.weight": torch.nn.Parameter(base),
    "model.0": base.t()[1::2, 1:],
    "views.0": base[2],
    "views.1": base[:, :1].expand(4, 3),
    "scalar": base[3, 5],
    "empty": torch.zeros(0, 3),
    "tagged": tagged,
    "long": torch.tensor([2**63 - 1, -(2**63)]),
    "half": base.half(),
    "mask": base > 0,
    "array": np.asfortranarray(table),
}
tree = {
    "model": collections.OrderedDict([("weight", flat["model.weight"]), (0, flat["model.0"])]),
    "views": (flat["views.0"], flat["views.1"]),
    **{name: value for name, value in flat.items() if "." not in name},
    "other": [3, -(2**70), "text", b"\xff", {1}, torch.float16, torch.device("cpu"), np.float32(2)],
    "complex": torch.ones(2, dtype=torch.complex64),
}
torch.save(tree, "legacy.pth", _use_new_zipfile_serialization=False)
torch.save(tree, "protocol4.pt", pickle_protocol=4)
for name, value in flat.items():
    expect(f"legacy.pth#{name}", value)
    expect(f"protocol4.pt#{name}", value)
newer = {
    "e4m3": base.to(torch.float8_e4m3fn),
    "e5m2": base.to(torch.float8_e5m2).t(),
    "u16": torch.tensor([65535, 1], dtype=torch.uint16),
    "u64": torch.tensor([2**64 - 1], dtype=torch.uint64),
}
odd = {
    "fnuz": base.to(torch.float8_e4m3fnuz),
    "sparse": torch.eye(2).to_sparse(),
    "meta": torch.zeros(2, device="meta"),
    "negated": base._neg_view(),
}
torch.save({**newer, **odd, "top": base.topk(2)}, "newer.pt")
for name, value in {**newer, "top.1": base.topk(2).indices}.items():
    expect(f"newer.pt#{name}", value)
torch.save(torch.nn.Linear(2, 2), "module.pt")

# The recipe of the manual, as it stands there.
exec(re.search(r"```python\n(.*?)```", (here / "../../../docs/pytorch.md").read_text(), re.S)[1])
relu = torch.nn.ReLU(inplace=True)
parts = [("up", torch.nn.Linear(3, 4)), ("act", relu), ("down", torch.nn.Linear(4, 2)), ("again", relu)]
seen = capture(torch.nn.Sequential(collections.OrderedDict(parts)), "recipe.pt", torch.randn(2, 3))
save_file(seen, "recipe.safetensors", metadata={"run_order": json.dumps(list(seen))})
assert seen["up"].min() < 0
expect("recipe.pt#up", seen["up"])

# Shards and parts.
Path("sharded").mkdir()
places = {}
for shard, names in enumerate([["layers.100", "layers.7"], ["layers.65"]], 1):
    file, tensors = f"model-0000{shard}-of-00002.safetensors", {n: torch.randn(3).bfloat16() for n in names}
    save_file(tensors, f"sharded/{file}")
    for name, value in tensors.items():
        places[name] = file
        expect(f"sharded/model.safetensors.index.json#{name}", value)
Path("sharded/model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": places}))
Path("sharded/config.json").write_text('{"eos_token_id": [1, 2]}')

Path("split").mkdir()
for path, options, alignment in [("aligned.gguf", {}, 256), ("split/model.gguf", {"split_max_tensors": 2}, None)]:
    writer = gguf.GGUFWriter(path, "test", **options)
    if alignment:
        writer.add_custom_alignment(alignment)
    writer.add_array("tokens", ["a", "bé", ""])
    writer.add_array("nested", [[1, 2], [3]])
    writer.add_tensor("grid", np.zeros((1, 66), "u1"), raw_dtype=gguf.GGMLQuantizationType.IQ2_XXS)
    for name in ["i8", "f4", "cube"]:
        writer.add_tensor(name, np.ascontiguousarray(arrays[name]))
        expect(f"{path.replace('model', 'model-00002-of-00002')}#{name}", arrays[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
Path("expected.json").write_text(json.dumps(expected, indent=0, ensure_ascii=False).replace("nan", "NaN"))

# ggml's own decoding of random bytes, which reaches bit patterns that no quantiser writes.
ggml.ggml_type_name.restype = ctypes.c_char_p
pointer = lambda array: array.ctypes.data_as(ctypes.c_void_p)
blocks, count = {}, ctypes.c_int64(768)
for id in [2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 20, 23, 34, 35, 39, 40, 41, 42]:
    name = ggml.ggml_type_name(id).decode()
    stored = draw.integers(0, 256, ggml.ggml_row_size(id, count), "u1")
    values = np.zeros(count.value, "f4")
    if name == "q8_1":  # ggml has no decoder for it, so whole numbers are quantised without loss.
        values[:] = draw.integers(-127, 127, count.value)
        values[::32] = 127
        values /= 4
        ggml.quantize_row_q8_1_ref(pointer(values), pointer(stored), count)
    else:
        getattr(ggml, f"dequantize_row_{name}")(pointer(stored), pointer(values), count)
    blocks |= {f"{name.lower()}.bytes": stored, f"{name.lower()}.values": values}
np.savez_compressed("blocks.npz", **blocks)

# Rounding: ties between neighbours, values just off them, and overflow.
rounding = {}
for name, dtype in {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f8_e4m3": ml_dtypes.float8_e4m3fn, "f8_e5m2": ml_dtypes.float8_e5m2}.items():
    code = f"u{np.dtype(dtype).itemsize}"
    top = int(np.array(ml_dtypes.finfo(dtype).max, dtype).view(code))
    codes = np.array([0, 1, top - 1, *draw.integers(0, top, 60)], code)
    low, high = (c.view(dtype).astype("f8") for c in (codes, codes + 1))
    ties = np.append((low + high) / 2, high[2] + (high[2] - low[2]) / 2).astype("f4")
    values = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), [0, np.inf]], dtype="f4")
    values = np.concatenate([values, -values])
    with np.errstate(all="ignore"):
        rounding |= {f"{name}.values": values, f"{name}.bits": values.astype(dtype).view(code)}
np.savez_compressed("rounding.npz", **rounding)
