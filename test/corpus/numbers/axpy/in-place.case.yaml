version: 1
params: { N: 1003 }
tensors:
  x: { shape: [N], random: normal }
  y: { shape: [N], random: normal }
stages:
  - name: axpy
    shader: axpy.wgsl
    entry: in_place
    bind: { params: { n: N, alpha: 1.5 } }
    workgroups: [ceil(N / 64)]
    expect:
      y: { ref: { formula: 1.5 * x + y } }
