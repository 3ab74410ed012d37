version: 1
params: { R: 12, W: 100 }
tensors:
  noise: { shape: [R, W], random: normal }
  x: { shape: [R, W], formula: '2 * noise + (i0 == 7 ? 95 : 0)' }
  y: { shape: [R, W] }
stages:
  - name: softmax
    shader: softmax.wgsl
    bind: { width: W }
    workgroups: [R]
    expect:
      y: { ref: { module: reference.ts#softmax, with: [W] } }
