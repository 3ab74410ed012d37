version: 1
params: { N: 1000 }
tensors:
  x: { dtype: u32, shape: [N], random: integers, range: [0, 9] }
  totals: { dtype: u32, shape: [ceil(N / 128)] }
  y: { dtype: u32, shape: [N] }
stages:
  - name: scan
    shader: scan.wgsl
    workgroups: [ceil(N / 128)]
    passes: [{ entry: blocks }, { entry: carry }]
    expect:
      y: { ref: { module: reference.ts#exclusive } }
