version: 1
params: { R: 40, W: 1000 }
tensors:
  x: { shape: [R, W], random: uniform, range: [-1, 1.5] }
  y: { shape: [R] }
stages:
  - name: sum
    shader: reduce.wgsl
    bind: { width: W }
    workgroups: [R]
    expect:
      y: { ref: { module: reference.ts#sums, with: [R, W] } }
