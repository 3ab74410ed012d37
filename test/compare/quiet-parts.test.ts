import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, noise } from './tensors';

// A line of 256 values takes the plain loops, and one of 2,048 the SIMD ones.
describe.each([256, 2048])('in a line of %i bf16 values', (length) => {
  const options = { dtype: 'bf16' };
  const QUIET = 40;

  test('a quiet section that is zeroed fails', async () => {
    const ref = noise(length).map((value, at) => (at < QUIET ? value / 500 : value));
    const got = ref.map((value, at) => (at < QUIET ? 0 : value));
    expect(await check(got, ref, options)).toMatchObject({
      verdict: 'fail',
      reason: expect.stringContaining('off by more than half'),
    });
  });

  test('garbage beside padding of -50 fails', async () => {
    const padded = (seed) => noise(length, seed).map((value, at) => (at < QUIET ? value : -50));
    expect((await check(padded(1), padded(2), options)).verdict).toBe('fail');
  });

  test('noise that swamps the values near zero passes', async () => {
    const seeds = fc.integer({ min: 1, max: 1e6 });
    await fc.assert(
      fc.asyncProperty(seeds, fc.constantFrom(1e-5, 1e-3, 6e-3), async (seed, size) => {
        const [ref, errors] = [noise(length, seed), noise(length, seed + 1e6)];
        const got = ref.map((value, at) => value + size * errors[at]);
        expect((await check(got, ref, options)).verdict).toBe('pass');
      }),
      { seed: 3, numRuns: 60 },
    );
  });
});

test('the tail of a sigmoid that cancels in f16 passes', async () => {
  const inputs = Array.from({ length: 1024 }, (_, at) => at / 32 - 16);
  const got = inputs.map((x) => 0.5 + Math.round(2048 * Math.tanh(x / 2)) / 4096);
  const ref = inputs.map((x) => 1 / (1 + Math.exp(-x)));
  expect((await check(got, ref, { dtype: 'f16', refDtype: 'f32' })).verdict).toBe('pass');
});

test.each([
  [1e5, 'fail'],
  [99999, 'fail'],
  [65504, 'fail'],
  [2e4, 'fail'],
  [65536, 'pass'],
])('an error of 3e-4 beside one value of %i is a %s', async (loud, verdict) => {
  const ref = noise(4096).with(7, loud);
  const got = ref.map((value, at) => value + (at % 2 === 0 ? 3e-4 : 0));
  expect((await check(got, ref)).verdict).toBe(verdict);
});
