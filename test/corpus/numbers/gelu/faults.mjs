const gelu = { case: 'gelu.case.yaml', file: 'gelu.wgsl' };

export default [
  {
    name: "tanh's argument is not clamped",
    ...gelu,
    replace: [
      [
        'clamp(0.7978845608 * (v + 0.044715 * v * v * v), -15.0, 15.0)',
        '0.7978845608 * (v + 0.044715 * v * v * v)',
      ],
    ],
    kind: 'non-finite',
    says: /inputs were all finite/,
    source: 'https://github.com/pytorch/executorch/issues/22323',
  },
  {
    name: 'the half is lost',
    ...gelu,
    replace: [['0.5 * v', 'v']],
    kind: 'scaled',
    says: /times 2\./,
  },
  {
    name: 'the result is cut to bf16',
    ...gelu,
    replace: [
      ['y[id.x] = 0.5', 'let full = 0.5'],
      [
        '(grown + 1.0));',
        '(grown + 1.0));\n  y[id.x] = bitcast<f32>(bitcast<u32>(full) & 0xffff0000u);',
      ],
    ],
    kind: 'precision',
    says: /precision: bf16/,
  },
];
