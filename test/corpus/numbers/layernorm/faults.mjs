const layernorm = { case: 'layernorm.case.yaml', file: 'layernorm.wgsl' };

export default [
  {
    name: 'the variance is a sum and no mean',
    ...layernorm,
    replace: [['squares / count', 'squares']],
    kind: 'scaled',
    says: /1\/√W, where W = 96/,
    source: 'https://github.com/allenai/OLMo/issues/281',
  },
  {
    name: 'the variance is the unbiased one',
    ...layernorm,
    replace: [['squares / count', 'squares / (count - 1.0)']],
    kind: 'scaled',
    says: /W − 1/,
  },
  {
    name: 'it divides by the inverse root',
    ...layernorm,
    replace: [['* scale * gain', '/ scale * gain']],
    kind: 'scaled',
    says: /one factor per row/,
    source: 'https://github.com/mosaicml/llm-foundry/pull/372',
  },
  {
    name: 'the variance is taken in one pass',
    ...layernorm,
    replace: [
      ['centred * centred', 'x[base + i] * x[base + i]'],
      ['squares / count', 'squares / count - mean * mean'],
    ],
    kind: 'precision',
    says: /magnifies f32 rounding/,
    source: 'https://github.com/microsoft/onnxruntime/pull/31973',
  },
  {
    name: 'every column takes the first gain',
    ...layernorm,
    replace: [['gain[i]', 'gain[0]']],
    kind: 'scaled',
    says: /one factor per column/,
  },
  {
    name: 'the mean is taken over half of the row',
    ...layernorm,
    replace: [['i < params.width; i++) { sum +=', 'i < params.width / 2u; i++) { sum += 2.0 *']],
    kind: 'scaled',
    says: /Before gain is applied/,
  },
];
