const rope = { case: 'rope.case.yaml', file: 'rope.wgsl' };

export default [
  {
    name: 'pairs are stored as halves',
    ...rope,
    replace: [
      ['y[base + 2u * pair] =', 'y[base + pair] ='],
      ['y[base + 2u * pair + 1u] =', 'y[base + pairs + pair] ='],
    ],
    kind: 'permuted',
    says: /in halves where the reference has pairs/,
    source: 'https://github.com/nntile/nntile/pull/382',
  },
  {
    name: 'one sign is wrong',
    ...rope,
    replace: [['v.x * turn.y + v.y', '-v.x * turn.y + v.y']],
    kind: 'region',
    says: /odd columns/,
  },
  {
    name: 'the angles repeat after one vector of eight',
    ...rope,
    replace: [
      [
        'turn = vec2(cosines[id.x], sines[id.x])',
        'at = id.x - pair + pair % 8u;\n  let turn = vec2(cosines[at], sines[at])',
      ],
    ],
    kind: 'region',
    says: /columns from 16 on/,
    source: 'https://github.com/microsoft/onnxruntime/pull/26390',
  },
  {
    name: 'it turns the wrong way',
    ...rope,
    replace: [['sines[id.x])', '-sines[id.x])']],
    kind: 'shifted',
    says: /right length and the wrong angle/,
  },
];
