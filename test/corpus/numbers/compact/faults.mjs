export default [
  {
    name: 'an atomic counter hands out the places',
    case: 'compact.case.yaml',
    file: 'compact.wgsl',
    replace: [['picked[id.x]', 'picked[ticket]']],
    kind: 'nondeterministic',
    mayHide: true,
  },
];
