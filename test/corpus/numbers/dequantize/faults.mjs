const q4 = { case: 'q4_0.case.yaml', file: 'dequantize.wgsl' };
const q8 = { case: 'q8_0.case.yaml', file: 'dequantize.wgsl' };

export default [
  {
    name: 'a byte holds neighbours',
    ...q4,
    replace: [
      ['lane % 16u', 'lane / 2u'],
      ['lane >= 16u', 'lane % 2u == 1u'],
    ],
    kind: 'permuted',
    says: /block of 32 .* in pairs where the reference has halves/,
    source: 'https://github.com/kekzl/imp/pull/567',
  },
  {
    name: 'the high nibble comes first',
    ...q4,
    replace: [['lane >= 16u', 'lane < 16u']],
    kind: 'permuted',
    says: /nibble order/,
  },
  {
    name: 'the zero point is lost',
    ...q4,
    replace: [['(f32(code) - 8.0)', 'f32(code)']],
    kind: 'shifted',
    says: /block of 32/,
    source: 'https://github.com/kekzl/imp/pull/722',
  },
  {
    name: 'the bytes of a word are read from the top',
    ...q8,
    replace: [['start + 2u + id.x % 32u', 'start + 2u + ((id.x % 32u) ^ 3u)']],
    kind: 'permuted',
    says: /byte order/,
  },
  {
    name: 'every block takes the first scale',
    ...q8,
    replace: [['scale_at(start)', 'scale_at(0u)']],
    kind: 'scaled',
    says: /block of 32/,
    source: 'https://github.com/ggml-org/llama.cpp/pull/15862',
  },
  {
    name: 'the product passes through f16',
    ...q8,
    replace: [['scale_at(start) * f32(level)', 'quantizeToF16(scale_at(start) * f32(level))']],
    kind: 'precision',
    says: /precision: f16/,
  },
];
