version: 1
params: { ROWS: 5, WIDTH: 100 }
tensors:
  x: { dtype: i32, shape: [ROWS, WIDTH], formula: i0 + i1 }
  sums: { dtype: i32, shape: [ROWS], fill: 0 }
stages:
  - name: sum
    shader: sum.wgsl
    bind: { dims: { width: WIDTH } }
    workgroups: [ceil(WIDTH / 64), ROWS]
    expect:
      sums: { ref: { dtype: i32, formula: WIDTH * i + WIDTH * (WIDTH - 1) / 2 } }
