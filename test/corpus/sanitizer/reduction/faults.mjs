const kernel = { case: 'sum.case.yaml', file: 'sum.wgsl' };

export default [
  {
    ...kernel,
    name: 'the last levels trust the lanes to run in step',
    replace: [['workgroupBarrier(); // ends a level', 'if (reach > 4u) { workgroupBarrier(); }']],
    kind: 'race',
    at: ['partial[lane + reach]'],
    source: 'https://github.com/microsoft/onnxruntime/pull/14475',
  },
  {
    ...kernel,
    name: 'the tail is not guarded',
    replace: [['column < dims.width', 'column <= dims.width']],
    kind: 'out-of-bounds',
    at: ['value = x['],
    says: /index 500, but the length of x is 500/,
  },
  {
    ...kernel,
    name: 'idle lanes leave their slots alone',
    replace: [['partial[lane] = value;', 'if (column < dims.width) { partial[lane] = value; }']],
    kind: 'uninitialized',
    at: ['partial[lane + reach]'],
    source: 'https://github.com/microsoft/DirectXShaderCompiler/pull/3806',
  },
  {
    ...kernel,
    name: 'workgroups add to one total without atomics',
    replace: [
      ['array<atomic<i32>>', 'array<i32>'],
      ['atomicAdd(&sums[group.y], partial[0]);', 'sums[group.y] += partial[0];'],
    ],
    kind: 'race',
    at: ['sums[group.y] +='],
    says: /different workgroups/,
    source: 'https://github.com/gfx-rs/wgpu-rs/issues/554',
  },
];
