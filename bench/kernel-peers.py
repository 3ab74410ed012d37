"""Times the CUDA peers of bench/kernels.mjs with PyTorch, in both of its cache states."""
from statistics import median

import torch
import torch.nn.functional as F

torch.set_default_device("cuda")
SWEPT = torch.rand(64 << 20)


def microseconds(run, sweep):
    spans = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(60)]
    for start, end in spans:
        sweep()
        start.record()
        run()
        end.record()
    torch.cuda.synchronize()
    return 1000 * median(start.elapsed_time(end) for start, end in spans[10:])


def report(name, run):
    cold, dirty = (microseconds(run, sweep) for sweep in (SWEPT.max, SWEPT.zero_))
    print(f"{name:48}{cold:9.1f} µs  dirty cache {dirty:.1f} µs", flush=True)


def products():
    unit = torch.ones(())
    for rows, k in [(28672, 8192), (11008, 4096), (4096, 11008), (4096, 4096)]:
        weights = torch.randn(rows, k)
        for batch in (1, 2, 4, 8, 16, 32, 128):
            x = torch.randn(batch, k)
            report(f"cuBLAS f32 {rows}×{k}, batch {batch}", lambda: F.linear(x, weights))
            if rows == 28672 and batch in (1, 128):
                a, b = x.bfloat16(), weights.bfloat16()
                report(f"cuBLAS bf16 {rows}×{k}, batch {batch}", lambda: F.linear(a, b))
                a, b = x.to(torch.float8_e4m3fn), weights.to(torch.float8_e4m3fn).T
                report(
                    f"cuBLASLt FP8×FP8 {rows}×{k}, batch {batch}",
                    lambda: torch._scaled_mm(a, b, unit, unit, out_dtype=torch.bfloat16),
                )


def ple(width=2560, streams=4):
    channels = streams * width
    emb, hidden, gain = torch.randn(width), torch.randn(streams, width), torch.randn(streams, width)
    w_key, w_value = torch.randn(channels, width), torch.randn(width, width)
    taps, history = torch.randn(channels, 4), torch.randn(channels, 9)

    def norm(x):
        return gain * F.rms_norm(x.view(streams, width), (width,), eps=1e-6)

    def token():
        score = (norm(w_key @ emb) * norm(hidden)).sum(1, keepdim=True) / width**0.5
        gated = (score.sign() * score.abs().clamp_min(1e-6).sqrt()).sigmoid() * (w_value @ emb)
        rows = torch.cat([history, norm(gated).view(channels, 1)], 1)
        return hidden + gated + F.silu((rows[:, ::3] * taps).sum(1)).view(streams, width)

    token()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        token()
    report("PLE token, f32, CUDA graph", graph.replay)


print(torch.cuda.get_device_name())
report("an empty kernel", torch.ones(1).zero_)
source, target = torch.rand(2, 1 << 28)
report("copy of 1 GiB", lambda: target.copy_(source))
products()
ple()
