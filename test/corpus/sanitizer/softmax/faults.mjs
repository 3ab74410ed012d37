const reduce = { case: 'softmax.case.yaml', file: 'reduce.wgsl' };

export default [
  {
    ...reduce,
    name: 'the sum reuses the scratch of the maximum too early',
    replace: [['workgroupBarrier(); // the next call writes lanes', '']],
    kind: 'race',
    at: ['all = combine(all'],
    source: 'https://github.com/ggml-org/llama.cpp/pull/26385',
  },
  {
    ...reduce,
    name: 'every lane reads a team, of which there are four',
    replace: [['select(neutral, teams[lane], lane < TEAMS)', 'teams[lane]']],
    kind: 'out-of-bounds',
    at: ['teams[lane]'],
    says: /index 4, but the length of teams is 4/,
    source: 'https://github.com/xlite-dev/LeetCUDA/pull/419',
  },
  {
    ...reduce,
    name: 'the totals are cleared while they are being written',
    replace: [
      ['if (lane % TEAM', 'if (lane < TEAMS) { teams[lane] = neutral; }\n  if (lane % TEAM'],
    ],
    kind: 'race',
    at: ['teams[lane] = neutral'],
    says: /write after write/,
    source: 'https://github.com/karpathy/llm.c/pull/847',
  },
  {
    case: 'softmax.case.yaml',
    file: 'softmax.wgsl',
    name: 'the maximum is not subtracted',
    replace: [['x[first + i] - top', 'x[first + i]']],
    kind: 'first-non-finite',
    at: ['let weight'],
  },
];
