version: 1
params: { WIDTH: 32 }
tensors:
  # Rows alternate about their mean: an ordinary one, padding, a far one and a huge one.
  x:
    shape: [4, WIDTH]
    formula: '(i0 == 2 ? 4100 : 0) + (i0 == 1 ? 0 : i0 == 3 ? 2 ** 66 : 0.25) * (1 - 2 * (i1 % 2))'
  y: { shape: [4, WIDTH] }
stages:
  - name: norm
    shader: norm.wgsl
    bind: { settings: { width: WIDTH, eps: 1e-8 } }
    workgroups: [1]
    expect:
      y: { ref: { formula: 'i0 == 1 ? 0 : 1 - 2 * (i1 % 2)' } }
