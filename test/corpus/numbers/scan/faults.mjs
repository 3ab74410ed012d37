const scan = { case: 'scan.case.yaml', file: 'scan.wgsl' };

export default [
  {
    name: 'inclusive for exclusive',
    ...scan,
    replace: [['sum - own', 'sum']],
    kind: 'shifted',
    says: /1 element too early/,
    source: 'https://github.com/KhronosGroup/glslang/issues/2929',
  },
  {
    name: "a block's total lacks its last element",
    ...scan,
    replace: [['totals[id.x / SIZE] = sum;', 'totals[id.x / SIZE] = sum - own;']],
    kind: 'region',
    says: /elements from \d+ on/,
    source: 'https://github.com/JuliaGPU/AcceleratedKernels.jl/issues/127',
  },
  {
    name: 'the scan is a step short',
    ...scan,
    replace: [
      ['span < SIZE;', 'span < SIZE / 2u;'],
      ['N: 1000', 'N: 128', scan.case],
    ],
    kind: 'region',
    says: /elements from 6[45] on/,
    source: 'https://github.com/openglsuperbible/sb7code/issues/38',
  },
];
