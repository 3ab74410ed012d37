import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowAllowances } from '../../src/core/diagnose/budget';
import { noise, pairOf } from '../compare/tensors';
import { diagnosePair } from './causes';

/** Of rows with these sizes, the first `leading` of which lead. */
function allowances(sizes, leading = 0) {
  const rows = [...sizes.keys()];
  const pairAt = (row) => ({ ref: { shape: [sizes[row]] } });
  return [...rowAllowances(rows, rows.slice(0, leading), pairAt).values()];
}

test('small rows are tested whole, and leave the rest of the budget to the large ones', () => {
  expect(allowances([...Array(100).fill(8000), 200_000]).at(-1).budget).toBeGreaterThanOrEqual(2e5);
  const [leader, , large] = allowances([1e7, 48_576, 1e7, 1e7], 1);
  expect([leader.budget, large.budget]).toEqual([2 ** 20, 500_000]);
});

/** By what the best finding must say: the value of element `at` in a tensor of these sizes. */
const FAULTS = {
  "scaled: .* reference's times 2\\.": (ref, at) => 2 * ref[at],
  "scaled: .* reference's times −1,": (ref, at) => -ref[at],
  'scaled: Each row': (ref, at, [, columns]) => ref[at] * (2 + Math.floor(at / columns)),
  'transposed: ': (ref, at, [rows, columns]) => ref[(at % rows) * columns + Math.floor(at / rows)],
  'shifted: .* 1 element too early': (ref, at) => ref[at + 1] ?? 0,
  'shifted: .* 3 elements too late': (ref, at) => ref[at - 3] ?? 0,
  'shifted: Every value is 8 too high': (ref, at) => ref[at] + 8,
  'permuted: Within each pair': (ref, at) => ref[at ^ 1],
  'permuted: Within each block of 32 .* half for half': (ref, at) => ref[at ^ 16],
  'region: .* \\(the last tile of 8\\).*each 0': (ref, at, [, columns]) =>
    at % columns >= columns - 8 ? 0 : ref[at],
  'region: .* lane 5 of each 32': (ref, at) => (at % 32 === 5 ? 0 : ref[at]),
  'precision: .* to f16': (ref, at) => f16round(ref[at]),
  'non-finite: .* all': () => NaN,
  nothing$: (ref, at) => ref[at] + 0.01 * ref[(at * 7919 + 13) % ref.length],
};

const SHAPES = [
  [24, 96],
  [40, 256],
  [6, 2048],
];

test('each row of a long table gets its own cause, whatever the rows before it had', async () => {
  const row = fc.tuple(fc.constantFrom(...Object.keys(FAULTS)), fc.integer({ min: 1, max: 1e6 }));
  const table = fc.tuple(
    fc.constantFrom(...SHAPES),
    fc.array(row, { minLength: 40, maxLength: 40 }),
  );
  const property = fc.asyncProperty(table, async ([shape, rows]) => {
    const { budget, precedents } = allowances(Array(5000).fill(1e5))[0];
    for (const [says, seed] of rows) {
      const ref = noise(shape[0] * shape[1], seed);
      const got = ref.map((_, at) => FAULTS[says](ref, at, shape));
      const [best] = await diagnosePair(pairOf(got, ref, { shape }), budget, { precedents });
      expect(best ? `${best.kind}: ${best.message}` : 'nothing').toMatch(new RegExp(`^${says}`));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 25, endOnFailure: true });
});

test('a row that is doubled in a region says both, after rows that showed only one', async () => {
  const { precedents } = allowances(Array(5000).fill(1e5))[0];
  const [ref, other] = [noise(1024), noise(1024, 2)];
  const kindsOf = async (valueAt) => {
    const pair = pairOf(ref.map(valueAt), ref, { shape: [16, 64] });
    return (await diagnosePair(pair, 1024, { precedents })).map(({ kind }) => kind);
  };
  const doubledTail = (value, at) => (at % 64 >= 56 ? 2 * value : value);
  expect(await kindsOf((value, at) => (at % 64 >= 56 ? other[at] : value))).toEqual(['region']);
  expect(await kindsOf(doubledTail)).toEqual(['region', 'scaled']);
  expect(await kindsOf((value, at) => (other[at] > 1 ? 2 * value : value))).toEqual(['scaled']);
  expect(await kindsOf(doubledTail)).toEqual(['region', 'scaled']);
});

test('a quiet line of zeros is not put down to f16 because an earlier row was', async () => {
  const { precedents } = allowances(Array(5000).fill(1e5))[0];
  const shape = [16, 64];
  const kindsWith = async (isTiny) => {
    const ref = noise(1024).map((value, at) => (isTiny(at) ? 1e-5 * value : value));
    const got = ref.map((value, at) => (isTiny(at) ? 0 : value));
    const pair = pairOf(got, ref, { shape, rtol: 1e-5 });
    return (await diagnosePair(pair, 1024, { precedents })).map(({ kind }) => kind);
  };
  const picks = noise(1024, 2);
  expect(await kindsWith((at) => picks[at] > 1)).toEqual(['precision']);
  expect(await kindsWith((at) => at >> 6 === 3)).toEqual(['region']);
});
