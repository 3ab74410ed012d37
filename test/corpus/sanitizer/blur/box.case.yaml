version: 1
params: { WIDTH: 24 }
tensors:
  # An impulse of 9 spreads to 1, 2, 3, 2, 1.
  x: { shape: [2, WIDTH, 2], formula: 'i1 == 7 + 9 * i0 ? 9 * (i2 + 1) : 0' }
  y: { shape: [2, WIDTH, 2] }
stages:
  - name: blur
    shader: box.wgsl
    overrides: { WIDTH: WIDTH }
    workgroups: [2]
    expect:
      y: { ref: { formula: 'max(0, 3 - abs(i1 - 7 - 9 * i0)) * (i2 + 1)' } }
