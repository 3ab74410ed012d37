const kernel = { case: 'attention.case.yaml', file: 'attention.wgsl' };

export default [
  {
    ...kernel,
    name: "the channel picks the key's row, through a pointer",
    replace: [
      [
        'if (lane < count) { tile.scores[lane] = score(query, &tile.keys[lane]); }',
        'let own = score(query, &tile.keys[lane]);\n    if (lane < count) { tile.scores[lane] = own; }',
      ],
    ],
    kind: 'out-of-bounds',
    at: ['(*key)[d]'],
    says: /index 4, but the length of tile.keys is 4/,
    source: 'https://github.com/paiml/realizar/issues/32',
  },
  {
    ...kernel,
    name: 'idle lanes write padding over live scores',
    replace: [
      [
        '&tile.keys[lane]); }',
        '&tile.keys[lane]); }\n    else { tile.scores[lane % KEYS_PER_TILE] = -1e30; }',
      ],
    ],
    kind: 'race',
    at: ['= -1e30; }'],
    source: 'https://github.com/ggml-org/llama.cpp/pull/28358',
  },
  {
    ...kernel,
    name: 'a query that sees no key divides by zero',
    replace: [['select(0.0, mixed / total, total > 0)', 'mixed / total']],
    kind: 'first-non-finite',
    at: ['mixed / total'],
    says: /mixed = 0, total = 0/,
    source: 'https://github.com/ikawrakow/ik_llama.cpp/issues/2344',
  },
];
