const pool = { case: 'pool.case.yaml', file: 'pool.wgsl', heldOut: true };

export default [
  {
    name: 'the padding counts in the mean',
    ...pool,
    replace: [['sum / count', 'sum / 9.0']],
    kind: 'region',
    source: 'https://github.com/VeriSilicon/TIM-VX/issues/423',
  },
  {
    name: 'the channels are stored last',
    ...pool,
    replace: [
      [
        'y[(id.z * dims.height + id.y) * dims.width + id.x]',
        'y[(id.y * dims.width + id.x) * dims.channels + id.z]',
      ],
    ],
    kind: 'transposed',
  },
];
