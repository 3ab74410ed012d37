version: 1
tensors:
  x: { shape: [129], formula: i / 128 }
  counts: { dtype: u32, shape: [16], fill: 0 }
stages:
  - name: histogram
    shader: histogram.wgsl
    workgroups: [3]
    expect:
      counts: { ref: { dtype: u32, formula: 'i == 15 ? 9 : 8' } }
