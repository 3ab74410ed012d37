export default [
  {
    name: 'pixels are overwritten while a neighbour reads them',
    case: 'box.case.yaml',
    file: 'box.wgsl',
    replace: [['workgroupBarrier(); // the neighbours have their windows', '']],
    kind: 'race',
    at: ['line[own.x] =', 'line[own.y] ='],
    source: 'https://github.com/microsoft/DirectX-Graphics-Samples/pull/871',
    heldOut: true,
  },
];
