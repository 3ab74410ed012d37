version: 1
tensors:
  x: { shape: [2048], random: normal, scale: 5 }
  y: { shape: [2048] }
stages:
  - name: gelu
    shader: gelu.wgsl
    workgroups: [32]
    expect:
      y: { ref: { formula: 0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x ** 3))) } }
