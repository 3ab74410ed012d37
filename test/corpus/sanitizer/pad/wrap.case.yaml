version: 1
tensors:
  x: { shape: [5, 7], formula: i + 1 }
  y: { shape: [9, 13] }
stages:
  - name: wrap
    shader: wrap.wgsl
    bind: { geometry: { size: [7, 5], before: [3, 2], padded: [13, 9] } }
    workgroups: [4, 3]
    expect:
      y: { ref: { formula: (i0 + 3) % 5 * 7 + (i1 + 4) % 7 + 1 } }
