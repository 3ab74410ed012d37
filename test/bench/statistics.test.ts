import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { againstBaseline, baselineOf, readBaseline } from '../../src/core/bench/baseline';
import { search } from '../../src/core/bench/space';
import { ratioOf, summarize } from '../../src/core/bench/statistics';
import { timedSubject } from '../../src/core/bench/subjects';
import { caseTextAt } from '../../src/core/bench/write-back';
import { seededDraw } from '../../src/core/case/random';
import { ratioText, readTuningValues, timeText } from '../../src/core/protocol/bench-text';

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

// The ranks are those of the published tables of the sign test.
test.each([
  [6, 1, 6],
  [10, 2, 9],
  [20, 6, 15],
  [100, 40, 61],
  [2000, 956, 1045],
])('the interval of %i samples runs from rank %i to rank %i', (count, low, high) => {
  expect(summarize(upTo(count).reverse())).toMatchObject({
    medianUs: (count + 1) / 2,
    minUs: 1,
    maxUs: count,
    intervalUs: [low, high],
  });
});

test('noise and drift are no difference, and a tenth is one', () => {
  const draw = seededDraw('ratios');
  const times = (scale) => upTo(40).map((round) => scale * (50 + round) * (1 + 0.05 * draw()));
  const verdicts = (scale) => new Set(upTo(50).map(() => ratioOf(times(1), times(scale)).verdict));
  expect([1, 0.9, 1.1].map(verdicts)).toEqual(
    ['no difference', 'faster', 'slower'].map((verdict) => new Set([verdict])),
  );
});

test('times and ratios read well', () => {
  expect([0.5, 99.96, 999.7, 1850, 2.5e6].map(timeText)).toEqual([
    '0.50 µs',
    '100 µs',
    '1.00 ms',
    '1.85 ms',
    '2.50 s',
  ]);
  expect(ratioText({ speedup: 0.5, interval: [0.4, 0.8], verdict: 'slower' })).toBe(
    '2.00× slower (1.25 to 2.50)',
  );
});

test('values to try are read as typed', () => {
  expect(readTuningValues(' A = 1, 2.0  s.B=true,vec4<f32> ')).toEqual({
    A: [1, '2.0'],
    's.B': [true, 'vec4<f32>'],
  });
  for (const text of ['', 'A', 'A=', 'A=1,,2', '=1'])
    expect(readTuningValues(text)).toBeUndefined();
});

test('only a copy into a buffer that nothing has used moves ahead of the clock', () => {
  const range = (buffer) => ({ buffer, offset: 0, size: 4 });
  const copy = (from, to) => ({ op: 'copy', from: range(from), to: range(to) });
  const dispatch = (...buffers) => ({
    op: 'dispatch',
    bindings: buffers.map(range),
    workgroups: [1, 1, 1],
  });
  const commands = [
    copy('x', 0),
    dispatch('x', 0),
    copy('x', 1),
    dispatch(1),
    copy('x', 0),
    dispatch(0),
  ];
  expect(timedSubject(commands)).toEqual({
    before: [commands[0], commands[2]],
    timed: [commands[1], ...commands.slice(3)],
  });
});

describe('a baseline', () => {
  const result = (medianUs, low = medianUs, changes = {}) => ({
    adapter: { name: 'gpu' },
    mode: 'robust',
    cache: 'cold',
    params: { N: 4 },
    stages: [{ stage: 'sum', medianUs, intervalUs: [low, medianUs] }],
    totals: [],
    ...changes,
  });
  const saved = readBaseline('b.json', JSON.stringify(baselineOf(result(100))));

  test.each([
    [109, 109, 'pass'],
    [111, 110, 'fail'],
    [111, 99, 'pass'],
    [50, 50, 'pass'],
  ])('of 100 µs, against %i and at least %i, gives %s', (median, low, verdict) => {
    expect(againstBaseline('b.json', saved, result(median, low), 0.1)).toMatchObject([{ verdict }]);
  });

  test.each([
    [{ adapter: { name: 'other' } }, 'adapter'],
    [{ mode: 'native' }, 'mode'],
    [{ cache: 'warm' }, 'cache'],
    [{ params: { N: 2 } }, 'param N'],
    [{ stages: [{ stage: 'renamed', medianUs: 1 }] }, 'stages'],
  ])('refuses %j', (changes, named) => {
    expect(() => againstBaseline('b.json', saved, result(1, 1, changes), 0.1)).toThrow(named);
  });
});

test('a search tries no point twice, fills its budget, and finds the bottom of a bowl', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    sizes,
    fc.integer({ min: 24, max: 80 }),
    async (counts, budget) => {
      const axes = counts.map((count, at) => ({ key: `a${at}`, values: upTo(count) }));
      const costs = new Map();
      await search(axes, budget, async (point) => {
        const key = JSON.stringify(point);
        expect(costs.has(key)).toBe(false);
        const cost = counts.reduce(
          (sum, count, at) => sum + Math.abs(point[`a${at}`] - Math.ceil(count / 2)),
          0,
        );
        return costs.set(key, cost).get(key);
      });
      expect(costs.size).toBe(
        Math.min(
          budget,
          counts.reduce((a, b) => a * b),
        ),
      );
      expect(Math.min(...costs.values())).toBe(0);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['- name: s\n    defines: { A: 1 } # Why.', 8, '- name: s\n    defines: { A: 8 } # Why.'],
  [
    '- name: s\n    defines:\n      B: 1 # Why.',
    8,
    '- name: s\n    defines:\n      B: 1 # Why.\n      A: 8',
  ],
  ['- name: s\n    defines: { B: 1 }', 'a, b', '- name: s\n    defines: { A: "a, b", B: 1 }'],
  [
    '- name: s # Why.\r\n    workgroups: [1]',
    8,
    '- name: s # Why.\r\n    defines: { A: 8 }\r\n    workgroups: [1]',
  ],
  ['- { name: s }', true, '- { defines: { A: true }, name: s }'],
  [
    "- passes: [{ defines: { A: '2 * N' } }, {}]",
    '2.0',
    '- passes: [{ defines: { A: "2.0" } }, {}]',
  ],
])('writing back changes only the value in %j', (before, value, after) => {
  const axis = { key: 'A', name: 'A', targets: [{ index: 0, group: 'defines' }] };
  const file = (stage) => `# Head.\nstages:\n  ${stage}\n`;
  expect(caseTextAt(file(before), [axis], { A: value })).toBe(file(after));
});
