const kernel = { case: 'scan.case.yaml', file: 'scan.wgsl' };

export default [
  {
    ...kernel,
    name: 'a level reads and writes in place',
    replace: [['workgroupBarrier(); // all have read', '']],
    kind: 'race',
    at: ['sums[lane] += left'],
    source: 'https://github.com/modular/mojo-gpu-puzzles/issues/26',
  },
  {
    ...kernel,
    name: 'the next chunk starts while the total is being read',
    replace: [['workgroupBarrier(); // the next chunk overwrites the total', '']],
    kind: 'race',
    at: ['carry += sums'],
    says: /sums\[31\]/,
    source: 'https://github.com/IntelPython/dpctl/pull/1624',
  },
  {
    ...kernel,
    name: 'an unsigned difference is tested for its sign',
    replace: [['lane >= offset', 'lane - offset >= 0u']],
    kind: 'out-of-bounds',
    at: ['sums[lane - offset]'],
    says: /\(-1, wrapped around\)/,
  },
];
