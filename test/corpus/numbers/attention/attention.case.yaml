version: 1
params: { H: 3, T: 24, D: 20 }
tensors:
  q: { shape: [H, T, D], random: normal }
  k: { shape: [H, T, D], random: normal }
  v: { shape: [H, T, D], random: normal }
  scores: { shape: [H, T, T] }
  merged: { shape: [T, H * D] }
stages:
  - name: score
    shader: attention.wgsl
    entry: score
    bind: { dims: { heads: H, tokens: T, depth: D } }
    workgroups: [H * T / 8]
    expect:
      scores: { ref: { module: reference.ts#scores, inputs: [q, k], with: [H, T, D] } }
  - name: mix
    shader: attention.wgsl
    entry: mix
    bind: { dims: { heads: H, tokens: T, depth: D } }
    workgroups: [H * T / 8]
    expect:
      merged: { ref: { module: reference.ts#merged, inputs: [q, k, v], with: [H, T, D] } }
