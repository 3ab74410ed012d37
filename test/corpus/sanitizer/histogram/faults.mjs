const kernel = { case: 'histogram.case.yaml', file: 'histogram.wgsl' };

export default [
  {
    ...kernel,
    name: 'the bins are left to the runtime to clear',
    replace: [['if (lane < BINS) { atomicStore(&bins[lane], 0u); }', '']],
    kind: 'uninitialized',
    at: ['atomicAdd(&bins'],
    source: 'https://github.com/linebender/vello/pull/363',
  },
  {
    ...kernel,
    name: 'counting starts while the bins are being cleared',
    replace: [['workgroupBarrier(); // cleared', '']],
    kind: 'uninitialized',
    at: ['atomicAdd(&bins'],
    source: 'https://github.com/gfx-rs/wgpu/issues/4591',
  },
  {
    ...kernel,
    name: 'the greatest value falls in a bin of its own',
    replace: [['min(u32(x[id.x] * f32(BINS)), BINS - 1u)', 'u32(x[id.x] * f32(BINS))']],
    kind: 'out-of-bounds',
    at: ['atomicAdd(&bins'],
    says: /Invocation 128 .* index 16/,
  },
];
