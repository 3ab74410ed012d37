version: 1
params: { C: 5, H: 7, W: 9 }
tensors:
  x: { shape: [C, H, W], random: uniform, range: [0, 1] }
  y: { shape: [C, H, W] }
stages:
  - name: pool
    shader: pool.wgsl
    bind: { dims: { channels: C, height: H, width: W } }
    workgroups: [ceil(W / 8), ceil(H / 8), C]
    expect:
      y: { ref: { module: reference.ts#pooled, with: [H, W] } }
