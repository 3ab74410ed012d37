version: 1
params: { N: 1003 }
tensors:
  x: { shape: [N], random: normal }
  y: { shape: [N] }
stages:
  - name: centre
    shader: centre.wgsl
    bind: { levels: { now: 101325, before: 101324 } }
    workgroups: [ceil(N / 64)]
    expect:
      y: { ref: { formula: x + 1 } }
