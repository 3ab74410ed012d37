version: 1
params: { RUNS: 32768 }
tensors:
  x: { shape: [RUNS * 64], random: uniform, range: [0, 1.1] }
  taken: { dtype: u32, values: [0] }
  picked: { dtype: u32, shape: [RUNS] }
stages:
  - name: compact
    shader: compact.wgsl
    workgroups: [RUNS / 32]
    expect:
      picked: { ref: { module: reference.ts#firsts, inputs: [x] } }
      taken: { ref: { values: [RUNS] } }
