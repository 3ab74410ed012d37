export default [
  {
    name: 'a large bias is added and then taken off',
    case: 'centre.case.yaml',
    file: 'centre.wgsl',
    // The `max` keeps a compiler from regrouping the sum.
    replace: [
      ['x[id.x] + (levels.now - levels.before)', 'max(x[id.x] + levels.now, 0.0) - levels.before'],
    ],
    kind: 'precision',
    says: /multiples of 2\^−7/,
    heldOut: true,
  },
];
