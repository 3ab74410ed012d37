version: 1
tensors:
  words: { dtype: q8_0, shape: [1024], random: normal }
  y: { shape: [1024] }
stages:
  - name: decode
    shader: dequantize.wgsl
    entry: q8_0
    workgroups: [y.size / 64]
    expect:
      y: { ref: { from: words, cast: f32 } }
