version: 1
params: { M: 37, N: 53, K: 20 }
tensors:
  a: { shape: [M, K], random: normal }
  b: { shape: [K, N], random: normal }
  c: { shape: [M, N] }
stages:
  - name: matmul
    shader: matmul.wgsl
    bind: { dims: { m: M, n: N, k: K, alpha: 1, beta: 0 } }
    workgroups: [ceil(N / 8), ceil(M / 8)]
    expect:
      c: { ref: { module: reference.ts#product, with: [M, N, K] } }
