version: 1
params: { M: 13, N: 19, K: 21 }
tensors:
  a: { shape: [M, K], random: normal }
  b: { shape: [K, N], random: normal }
  c: { shape: [M, N] }
stages:
  - name: matmul
    shader: tiled.wgsl
    bind: { dims: { m: M, n: N, k: K } }
    workgroups: [ceil(N / 8), ceil(M / 8)]
    expect:
      c: { ref: { shader: naive.wgsl, workgroups: [N, M] } }
