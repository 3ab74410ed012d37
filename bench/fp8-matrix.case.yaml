version: 1
title: FP8 on subgroup matrices
about: The GEMM with f16 operands. It needs the feature chromium-experimental-subgroup-matrix.

# The defaults suit NVIDIA. For lavapipe: --set SIDE=8 --set SUBGROUP=8
each:
  FORM: [plain, residual, swiglu]
params:
  SIDE: 16
  SUBGROUP: 32
  ROWS: 79 # Of weights. With SwiGLU, half of them are gates.
  K: 1120
  BATCH: 70
  E5M2: FORM == 'residual'
  SWIGLU: FORM == 'swiglu'
  OUT: floor(ROWS / (SWIGLU + 1))
  WEIGHT_ROWS: OUT * (SWIGLU + 1)
  LARGE: ROWS >= 16384 && BATCH > 64

tensors:
  blocks:
    dtype: u8
    shape: [16 * ceil(WEIGHT_ROWS * K / 32 * 34 / 16)]
    module: ../fixtures/fp8/padded-weights.ts
    with: [E5M2, WEIGHT_ROWS, K]
  x: { shape: [BATCH, K], random: normal, scale: 2 / sqrt(K) }
  y: { shape: [BATCH, OUT], random: normal }
  residual: { shape: [BATCH, OUT], random: normal }

stages:
  - name: matrix
    shader: ../shaders/fp8/tuned/gemm-matrix.wgsl
    defines:
      E5M2: E5M2
      RESIDUAL: FORM == 'residual'
      SWIGLU: SWIGLU
      SIDE: SIDE
      SUBGROUP: SUBGROUP
      LINES: 'SIDE * (ROWS >= 16384 ? 8 : 4)'
      TOKENS: 'SIDE * (LARGE ? 8 : BATCH > 2 * SIDE ? 4 : 2)'
      OWN_LINES: 'LARGE ? 4 : 2'
      OWN_TOKENS: 'LARGE ? 4 : 2'
      DEPTH: 'LARGE ? 1 : 2'
    bind: { dims: { rows: OUT, batch: BATCH, k: K } }
    workgroups: [ceil(BATCH / TOKENS), ceil(WEIGHT_ROWS / LINES)]
    flops: 2 * WEIGHT_ROWS * K * BATCH
    expect:
      y += dot: &row
        when: FORM == 'plain'
        tensor: y
        precision: f16
        ref: &readable
          shader: ../shaders/fp8/gemm.wgsl
          defines: { RESIDUAL: false, SWIGLU: false }
          workgroups: [ceil(OUT / 8)]
      residual: { <<: *row, when: FORM == 'residual', ref: { <<: *readable, defines: { SWIGLU: false } } }
      swiglu: { <<: *row, when: SWIGLU, ref: { <<: *readable, defines: { RESIDUAL: false } } }

waive:
  - kind: mutant
    file: ../shaders/fp8/tuned/gemm-matrix.wgsl
    in: main
    replace: step < row_blocks()
    with: step <= row_blocks()
    reason: A step past the end of k has scales of 0.
