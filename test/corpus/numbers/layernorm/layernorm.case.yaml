version: 1
params: { R: 24, W: 96, eps: 1e-5 }
tensors:
  noise: { shape: [R, W], random: normal }
  x: { shape: [R, W], formula: noise + 24 }
  gain: { shape: [W], random: uniform, range: [0.5, 1.5] }
  y: { shape: [R, W] }
stages:
  - name: layernorm
    shader: layernorm.wgsl
    bind: { params: { rows: R, width: W, eps: eps } }
    workgroups: [ceil(R / 16)]
    expect:
      y: { ref: { module: reference.ts#layernorm, with: [W, eps] } }
