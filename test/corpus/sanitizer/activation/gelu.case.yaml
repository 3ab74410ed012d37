version: 1
params: { N: 200 }
tensors:
  x: { shape: [N], formula: (i - 100) / 7 }
  gate: { shape: [N], formula: i - 95 }
  y: { shape: [N] }
stages:
  - name: gelu
    shader: gelu.wgsl
    workgroups: [ceil(N / 128)]
    expect:
      y:
        ref:
          formula: x / (1 + exp(-1.5957691216 * (x + 0.044715 * x ** 3))) / (1 + exp(-gate))
