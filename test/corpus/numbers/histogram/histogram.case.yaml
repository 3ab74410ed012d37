version: 1
params: { N: 262144 }
tensors:
  x: { dtype: u32, shape: [N], random: integers, range: [0, 63] }
  bins: { dtype: u32, shape: [64] }
stages:
  - name: histogram
    shader: histogram.wgsl
    passes:
      - { entry: clear, workgroups: [1] }
      - { entry: count, workgroups: [N / 64] }
    expect:
      bins: { ref: { module: reference.ts#counts } }
