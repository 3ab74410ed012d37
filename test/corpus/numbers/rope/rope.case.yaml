version: 1
params: { T: 16, D: 48 }
tensors:
  x: { shape: [T, D], random: normal }
  angles: { shape: [T, D / 2], formula: (i0 + 1) * 100 ** (-2 * i1 / D) }
  sines: { formula: sin(angles) }
  cosines: { formula: cos(angles) }
  y: { shape: [T, D] }
stages:
  - name: rope
    shader: rope.wgsl
    bind: { width: D }
    workgroups: [T * D / 128]
    expect:
      y: { ref: { module: reference.ts#rotated, inputs: [x, sines, cosines] } }
