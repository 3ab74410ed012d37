version: 1
params: { ROWS: 3, WIDTH: 75 }
tensors:
  x: { dtype: u32, shape: [ROWS, WIDTH], formula: i0 + i1 }
  y: { dtype: u32, shape: [ROWS, WIDTH] }
stages:
  - name: scan
    shader: scan.wgsl
    overrides: { WIDTH: WIDTH }
    workgroups: [ROWS]
    expect:
      y: { ref: { dtype: u32, formula: (i1 + 1) * i0 + i1 * (i1 + 1) / 2 } }
