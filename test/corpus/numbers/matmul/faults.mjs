const matmul = { case: 'matmul.case.yaml', file: 'matmul.wgsl' };

export default [
  {
    name: 'stored by column',
    ...matmul,
    replace: [['at = row * dims.n + column', 'at = column * dims.m + row']],
    kind: 'transposed',
    source: 'https://github.com/CNugteren/myGEMM/issues/9',
  },
  {
    name: 'a beta of 0 still multiplies the output',
    ...matmul,
    replace: [
      ['if (dims.beta != 0.0) { result += dims.beta * c[at]; }', 'result += dims.beta * c[at];'],
    ],
    kind: 'reads-output',
    at: ['dims.beta * c[at]'],
    source: 'https://github.com/flashinfer-ai/flashinfer/issues/4724',
  },
  {
    name: 'only partial tiles read the output',
    ...matmul,
    replace: [['dims.beta != 0.0', 'dims.beta != 0.0 || column >= dims.n / TILE * TILE']],
    kind: 'reads-output',
    says: /columns from 48 on/,
    source: 'https://github.com/robertknight/rten/pull/81',
  },
  {
    name: 'the dispatch has its axes swapped',
    ...matmul,
    replace: [['ceil(N / 8), ceil(M / 8)', 'ceil(M / 8), ceil(N / 8)', matmul.case]],
    kind: 'unwritten',
    says: /covers 40 of 53 columns: 5 workgroups of 8 along x/,
  },
  {
    name: 'both axes of the dispatch round down',
    ...matmul,
    replace: [['ceil(N / 8), ceil(M / 8)', 'floor(N / 8), floor(M / 8)', matmul.case]],
    kind: 'unwritten',
    says: /columns from 48 on.* and rows from 32 on/,
    source: 'https://github.com/djeedai/bevy_hanabi/pull/6',
  },
  {
    name: 'invocations outside the output load nothing for the others',
    ...matmul,
    replace: [['if (column < dims.n && start', 'if (row < dims.m && column < dims.n && start']],
    kind: 'region',
    says: /rows from 32 on/,
  },
  {
    name: 'the column of b is the local one',
    ...matmul,
    replace: [['* dims.n + column];', '* dims.n + local.x];']],
    kind: 'region',
    says: /columns from 8 on/,
  },
  {
    name: 'the partial tile of the sum is dropped',
    ...matmul,
    replace: [['start < dims.k;', 'start + TILE <= dims.k;']],
    kind: 'region',
    says: /ignores a in columns from 16 on/,
  },
  {
    name: 'b is read by column',
    ...matmul,
    replace: [['b[(start + local.y) * dims.n + column]', 'b[column * dims.k + start + local.y]']],
    kind: 'transposed',
    says: /reads b with its last two axes swapped/,
  },
];
