const attention = { case: 'attention.case.yaml', file: 'attention.wgsl' };

export default [
  {
    name: 'the scores are not scaled',
    ...attention,
    replace: [['sum / sqrt(f32(dims.depth))', 'sum']],
    kind: 'scaled',
    says: /√D, where D = 20/,
    source: 'https://github.com/karpathy/ng-video-lecture/pull/6',
  },
  {
    name: 'a query cannot see itself',
    ...attention,
    replace: [['key > query', 'key >= query']],
    kind: 'region',
    says: /the diagonal/,
  },
  {
    name: 'the heads are not merged',
    ...attention,
    replace: [['(token * dims.heads + head)', '(head * dims.tokens + token)']],
    kind: 'transposed',
    source: 'https://github.com/vectorch-ai/ScaleLLM/pull/375',
  },
  {
    name: "every head mixes the first head's values",
    ...attention,
    replace: [['v[(head * dims.tokens + key)', 'v[(head / dims.heads * dims.tokens + key)']],
    kind: 'region',
    says: /columns from 20 on/,
    source: 'https://github.com/BobMcDear/attorch/issues/14',
  },
  {
    name: 'the weights are not normalised',
    ...attention,
    replace: [['sum / total;', 'sum;']],
    kind: 'scaled',
    says: /block of 20/,
  },
];
