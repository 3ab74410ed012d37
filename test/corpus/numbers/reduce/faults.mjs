const reduce = { case: 'reduce.case.yaml', file: 'reduce.wgsl' };
const withoutWidth = ['  @builtin(subgroup_size) lanes: u32,\n) {', ') {\n  const lanes = 64u;'];

export default [
  {
    name: 'subgroups are taken to have 64 lanes',
    ...reduce,
    replace: [withoutWidth],
    kind: 'subgroup-size',
    at: ['index % lanes'],
    source: 'https://github.com/jaesung-cs/vulkan_radix_sort/issues/7',
  },
  {
    name: 'one subgroup is taken to be the workgroup',
    ...reduce,
    replace: [
      ['  @builtin(subgroup_size) lanes: u32,\n', ''],
      ['  if (index % lanes == 0u) { partial[index / lanes] = sum; }\n  workgroupBarrier();\n', ''],
      [
        '  var total = 0.0;\n  for (var i = 0u; i < SIZE / lanes; i++) { total += partial[i]; }\n',
        '',
      ],
      ['= total;', '= sum;'],
    ],
    kind: 'subgroup-size',
    at: ['subgroupAdd'],
    source: 'https://github.com/flutter-team-archive/engine/pull/40509',
  },
  {
    name: 'a mean for a sum',
    ...reduce,
    replace: [['= total;', '= total / f32(width);']],
    kind: 'scaled',
    says: /1\/1000 = 1\/W/,
  },
  {
    name: 'the accumulator holds f16',
    ...reduce,
    replace: [
      ['sum += x[group.x * width + i];', 'sum = quantizeToF16(sum + x[group.x * width + i]);'],
    ],
    kind: 'precision',
    says: /precision: f16/,
  },
];
