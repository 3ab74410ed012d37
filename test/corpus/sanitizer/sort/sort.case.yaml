version: 1
tensors:
  keys: { dtype: u32, shape: [3, 32], formula: 100 * i0 + (i1 * 13 + 5) % 32 }
stages:
  - name: sort
    shader: odd-even.wgsl
    workgroups: [3]
    expect:
      keys: { ref: { dtype: u32, formula: 100 * i0 + i1 } }
