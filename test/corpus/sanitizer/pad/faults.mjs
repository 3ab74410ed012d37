export default [
  {
    name: 'the remainder of a negative coordinate is negative',
    case: 'wrap.case.yaml',
    file: 'wrap.wgsl',
    replace: [['source += select(vec2i(), geometry.size, source < vec2i());', '']],
    kind: 'out-of-bounds',
    at: ['= x[flat('],
    says: /index -17,/,
    source: 'https://github.com/microsoft/onnxruntime/pull/28721',
    heldOut: true,
  },
];
