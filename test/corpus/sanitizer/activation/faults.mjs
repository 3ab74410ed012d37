const kernel = { case: 'gelu.case.yaml', file: 'gelu.wgsl' };

export default [
  {
    ...kernel,
    name: "tanh's argument is not clamped",
    replace: [['clamp(v, vec4f(-15), vec4f(15))', 'v']],
    kind: 'first-non-finite',
    at: ['let e = exp'],
    source: 'https://github.com/pytorch/executorch/issues/22323',
  },
  {
    ...kernel,
    name: 'a division hides the overflow in the sigmoid',
    replace: [['min(-v, vec4f(80))', '-v']],
    kind: 'first-non-finite',
    at: ['1 / (1 + exp'],
    says: /-v = \(95, 94, 93, 92\)/,
  },
];
