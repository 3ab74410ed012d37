version: 1
tensors:
  # The codes run from 4 to 11 in every word. The second block is all zeros.
  x: { shape: [2, 32], formula: (1 - i0) * (i1 % 8 - 4) / 2 }
  blocks: { dtype: u32, shape: [2, 5] }
stages:
  - name: quantize
    shader: nibbles.wgsl
    workgroups: [2]
    expect:
      blocks:
        ref:
          dtype: u32
          values:
            - [0x3f000000, 0xba987654, 0xba987654, 0xba987654, 0xba987654]
            - [0, 0x88888888, 0x88888888, 0x88888888, 0x88888888]
