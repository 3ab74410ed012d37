const kernel = { case: 'norm.case.yaml', file: 'norm.wgsl' };

export default [
  {
    ...kernel,
    name: 'epsilon vanishes in half precision',
    replace: [['settings.eps * unit', 'quantizeToF16(settings.eps)']],
    kind: 'first-non-finite',
    at: ['inverseSqrt'],
    source: 'https://github.com/deepspeedai/DeepSpeed/issues/581',
  },
  {
    ...kernel,
    name: 'the squares overflow, and the row becomes zeros',
    replace: [['select(1.0, 0x1p-60, abs(x[first]) > 1e15)', '1.0']],
    kind: 'first-non-finite',
    at: ['deviation * deviation'],
    source: 'https://github.com/tenstorrent/tt-metal/issues/55159',
  },
];
