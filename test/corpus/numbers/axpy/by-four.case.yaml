version: 1
params: { N: 1003 }
tensors:
  x: { shape: [N], random: normal }
  y: { shape: [N], random: normal }
  z: { shape: [N] }
stages:
  - name: axpy
    shader: axpy.wgsl
    entry: by_four
    bind: { params: { n: N, alpha: 1.5 } }
    workgroups: [ceil(N / 256)]
    expect:
      z: { ref: { formula: 1.5 * x + y } }
