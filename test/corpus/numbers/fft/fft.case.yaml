version: 1
params: { N: 512 }
tensors:
  x: { shape: [2, N, 2], random: normal }
  roots: { shape: [N / 2, 2], formula: cos(2 * pi * i0 / N - i1 * pi / 2) }
  y: { shape: [2, N, 2] }
stages:
  - name: inverse
    shader: fft.wgsl
    workgroups: [2]
    expect:
      y: { ref: { module: reference.ts#inverse, inputs: [x], with: [N] } }
