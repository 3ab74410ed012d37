const histogram = { case: 'histogram.case.yaml', file: 'histogram.wgsl', heldOut: true };

export default [
  {
    name: 'only half of the bins are cleared',
    ...histogram,
    replace: [['&bins[bin], 0u', '&bins[bin / 2u], 0u']],
    kind: 'reads-output',
    at: ['atomicAdd'],
  },
  {
    name: 'the increment is a load and a store',
    ...histogram,
    replace: [
      ['atomicAdd(&bins[bin], 1u)', 'atomicStore(&bins[bin], atomicLoad(&bins[bin]) + 1u)'],
    ],
    kind: 'nondeterministic',
    mayHide: true,
  },
];
