version: 1
params: { T: 11 }
tensors:
  q: { shape: [T, 16], random: normal }
  k: { shape: [T, 16], random: normal }
  v: { shape: [T, 16], random: normal }
  o: { shape: [T, 16] }
stages:
  - name: attention
    shader: attention.wgsl
    workgroups: [T]
    expect:
      o: { ref: { shader: naive.wgsl } }
