import { expect, test } from 'vitest';
import scenarios from '../data/compare/figures.json';
import { check } from './tensors';

const LIMITS = { f16: 2e-3, f32: 2e-5, f64: 2e-5 };

/** As in test/data/compare/make.py. */
function uniform(at, seed) {
  let bits = at + seed * 1000003;
  for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul(bits ^ (bits >>> 15), factor);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 31 - 1;
}

function build({ seed, shape, error, zeros, needle, quiet }) {
  const length = shape.reduce((count, size) => count * size);
  const ref = Float64Array.from({ length }, (_, at) => {
    if (uniform(at, seed + 2) < zeros) return 0;
    return (uniform(at, seed) + uniform(at, seed + 1)) * (at < shape.at(-1) ? quiet : 1);
  });
  const got = ref.map((value, at) => value && value + error * uniform(at, seed + 3));
  got[Math.floor(length / 3)] += needle;
  return [got, ref];
}

test('the scenarios fall on both sides of the limits', () => {
  const passing = scenarios.filter(([, { passes }]) => passes).length;
  expect(Math.min(passing, scenarios.length - passing)).toBeGreaterThan(20);
});

test.each(scenarios)('%j gives what NumPy does', async (scenario, wanted) => {
  const { shape, dtype } = scenario;
  const sides = build(scenario);
  const row = await check(...sides, { shape, dtype });
  expect(row).toMatchObject({
    verdict: wanted.passes ? 'pass' : 'fail',
    mismatches: wanted.mismatches,
  });
  for (const figure of ['relL1', 'relRms', 'maxAbs', 'maxUlp']) {
    expect(row[figure] / wanted[figure], figure).toBeCloseTo(1, 6);
  }
  expect(row.cosine).toBeCloseTo(wanted.cosine, 8);
  const limits = { rtol: LIMITS[dtype], atol: LIMITS[dtype] / 4 };
  expect((await check(...sides, { shape, dtype, ...limits })).mismatches).toBe(wanted.notClose);
});
