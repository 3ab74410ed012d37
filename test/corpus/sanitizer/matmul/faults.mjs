const kernel = { case: 'matmul.case.yaml', file: 'tiled.wgsl' };

export default [
  {
    ...kernel,
    name: 'the load comes before its guard',
    replace: [
      ['if (row >= dims.m', 'let early = a[row * dims.k + column];\n  if (row >= dims.m'],
      ['return a[row * dims.k + column];', 'return early;'],
    ],
    kind: 'out-of-bounds',
    at: ['let early'],
    source: 'https://github.com/kvark/meganeura/pull/8',
  },
  {
    ...kernel,
    name: 'the next tile is loaded while this one is in use',
    replace: [['workgroupBarrier(); // the tiles are free again', '']],
    kind: 'race',
    at: ['sum += a_tile'],
    source: 'https://github.com/microsoft/onnxruntime/pull/23663',
  },
  {
    ...kernel,
    name: 'whole tiles are stored past the last row',
    replace: [['id.y < dims.m && id.x < dims.n', 'id.x < dims.n']],
    kind: 'out-of-bounds',
    at: ['= sum;'],
    says: /writes/,
    source: 'https://github.com/microsoft/onnxruntime/pull/32527',
  },
  {
    ...kernel,
    name: "a tile's padding is not zeroed",
    replace: [['b_tile[local.y][local.x] = 0;', '']],
    kind: 'uninitialized',
    at: ['sum += a_tile'],
    says: /b_tile\[0\]\[3\]/,
    source: 'https://github.com/flashinfer-ai/flashinfer/pull/1029',
  },
];
