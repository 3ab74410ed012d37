const softmax = { case: 'softmax.case.yaml', file: 'softmax.wgsl' };

export default [
  {
    name: 'the maximum is not subtracted',
    ...softmax,
    replace: [['peak = max(peak, x[base + i]);', 'peak = 0.0;']],
    kind: 'non-finite',
    says: /row 7.*inputs were all finite/,
    source: 'https://github.com/uTensor/uTensor/issues/175',
  },
  {
    name: 'the reduction stops a step early',
    ...softmax,
    replace: [['span > 0u', 'span > 1u']],
    kind: 'scaled',
    says: /one factor per row/,
  },
  {
    name: 'each lane stores only its first element',
    ...softmax,
    replace: [['i < width; i += SIZE) { y[', 'i < SIZE; i += SIZE) { y[']],
    kind: 'unwritten',
    says: /columns from 32 on/,
    source: 'https://github.com/mlc-ai/mlc-llm/pull/1889',
  },
  {
    name: 'exp2 stands for exp',
    ...softmax,
    replace: [
      ['sum += exp(', 'sum += exp2('],
      ['= exp(x[base + i] - peak) /', '= exp2(x[base + i] - peak) /'],
    ],
    kind: 'scaled',
    says: /ln 2/,
  },
];
