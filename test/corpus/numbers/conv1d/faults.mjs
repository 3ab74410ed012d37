export default [
  {
    name: 'the padding is centred, not causal',
    case: 'conv.case.yaml',
    file: 'conv.wgsl',
    replace: [['PADDING = 3', 'PADDING = 1']],
    kind: 'shifted',
    heldOut: true,
  },
];
