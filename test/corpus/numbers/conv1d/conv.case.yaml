version: 1
params: { T: 5, C: 1536 }
tensors:
  x: { shape: [T, C], random: normal }
  taps: { shape: [C, 4], random: normal }
  y: { shape: [T, C] }
stages:
  - name: conv
    shader: conv.wgsl
    workgroups: [T * C / 64]
    expect:
      y: { ref: { module: reference.ts#convolved, with: [C] } }
