const inPlace = { case: 'in-place.case.yaml', file: 'axpy.wgsl' };
const byFour = { case: 'by-four.case.yaml', file: 'axpy.wgsl' };

export default [
  {
    name: 'the dispatch rounds down, in place',
    ...inPlace,
    replace: [['ceil(N / 64)', 'floor(N / 64)', inPlace.case]],
    kind: 'unwritten',
    says: /covers 960 of 1,003/,
    source: 'https://github.com/djeedai/bevy_hanabi/pull/6',
  },
  {
    name: 'the dispatch rounds down, four at a time',
    ...byFour,
    replace: [['ceil(N / 256)', 'floor(N / 256)', byFour.case]],
    kind: 'unwritten',
    says: /covers 768 of 1,003 elements: 3 workgroups of 64, at 4 for each invocation/,
    source: 'https://github.com/djeedai/bevy_hanabi/pull/6',
  },
  {
    name: 'the fourth lane is skipped',
    ...byFour,
    replace: [['lane < 4u', 'lane < 3u']],
    kind: 'unwritten',
    says: /lane 3 of each 4/,
    source: 'https://github.com/google/uVkCompute/issues/43',
  },
  {
    name: 'the tail repeats the last whole vector',
    ...byFour,
    replace: [['* x[i] + y[i]', '* x[min(i, params.n / 4u * 4u - 1u)] + y[i]']],
    kind: 'region',
    says: /elements from 1,000 on/,
  },
];
