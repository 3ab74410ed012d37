version: 1
params: { ROWS: 4, WIDTH: 70 }
tensors:
  noise: { shape: [ROWS, WIDTH], random: normal }
  x: { shape: [ROWS, WIDTH], formula: noise + 40 * i0 }
  y: { shape: [ROWS, WIDTH] }
stages:
  - name: softmax
    shader: softmax.wgsl
    bind: { width: WIDTH }
    workgroups: [ROWS]
    expect:
      y: { ref: { shader: naive.wgsl } }
