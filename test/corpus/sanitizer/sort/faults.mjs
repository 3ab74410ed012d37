const kernel = { case: 'sort.case.yaml', file: 'odd-even.wgsl' };

export default [
  {
    ...kernel,
    name: 'storageBarrier() is trusted across workgroups',
    replace: [
      ['@workgroup_size(WIDTH / 2u)', '@workgroup_size(WIDTH / 4u)'],
      ['workgroups: [3]', 'workgroups: [6]', 'sort.case.yaml'],
    ],
    kind: 'race',
    at: ['keys[left] = low'],
    says: /different workgroups/,
    source: 'https://github.com/sotrh/learn-wgpu/pull/634',
  },
  {
    ...kernel,
    name: 'workgroupBarrier() is trusted to order storage',
    replace: [['storageBarrier();', 'workgroupBarrier();']],
    kind: 'race',
    at: ['keys[left] = low'],
    says: /No storageBarrier\(\)/,
  },
];
