version: 1
params: { C: 2, H: 4, W: 5 }
tensors:
  x: { shape: [C, 3, 3, H, W], random: normal }
  spread: { from: x, permute: [0, 3, 1, 4, 2] }
  y: { shape: [C, 3 * H, 3 * W] }
stages:
  - name: shuffle
    shader: shuffle.wgsl
    bind: { dims: { height: H, width: W } }
    workgroups: [ceil(y.size / 64)]
    expect:
      y: { ref: { from: spread, reshape: [C, 3 * H, 3 * W] } }
