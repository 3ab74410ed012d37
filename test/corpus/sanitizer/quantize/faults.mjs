const kernel = { case: 'nibbles.case.yaml', file: 'nibbles.wgsl', heldOut: true };

export default [
  {
    ...kernel,
    name: 'eight lanes pack one word with a plain or',
    replace: [
      ['packed: array<atomic<u32>, 4>', 'packed: array<u32, 4>'],
      ['atomicStore(&packed[lane], 0u)', 'packed[lane] = 0u'],
      ['atomicOr(&packed[lane / 8u], ', 'packed[lane / 8u] |= ('],
      ['atomicLoad(&packed[lane])', 'packed[lane]'],
    ],
    kind: 'race',
    at: ['|='],
    source: 'https://github.com/Blaizzy/mlx-vlm/pull/967',
  },
  {
    ...kernel,
    name: 'a block of zeros divides by its scale',
    replace: [['if (scale != 0) { steps = value / scale; }', 'steps = value / scale;']],
    kind: 'first-non-finite',
    at: ['value / scale'],
    source: 'https://github.com/intel/auto-round/pull/1909',
  },
];
