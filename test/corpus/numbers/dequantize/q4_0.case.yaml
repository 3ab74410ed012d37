version: 1
tensors:
  words: { dtype: q4_0, shape: [6, 128], random: normal }
  y: { shape: [6, 128] }
stages:
  - name: decode
    shader: dequantize.wgsl
    entry: q4_0
    workgroups: [y.size / 64]
    expect:
      y: { ref: { from: words, cast: f32 } }
