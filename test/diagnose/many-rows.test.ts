import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowAllowances } from '../../src/core/diagnose/budget';
import { noise, pairOf } from '../compare/tensors';
import { diagnosePair } from './causes';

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
    const { budget, precedents } = rowAllowances([...Array(5000).keys()], []).get(0);
    for (const [says, seed] of rows) {
      const ref = noise(shape[0] * shape[1], seed);
      const got = ref.map((_, at) => FAULTS[says](ref, at, shape));
      const [best] = await diagnosePair(pairOf(got, ref, { shape }), budget, { precedents });
      expect(best ? `${best.kind}: ${best.message}` : 'nothing').toMatch(new RegExp(`^${says}`));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 25, endOnFailure: true });
});

test('a quiet line of zeros is not put down to f16 because an earlier row was', async () => {
  const { precedents } = rowAllowances([...Array(5000).keys()], []).get(0);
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
