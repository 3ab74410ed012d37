import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assess, compare } from '../../src/core/compare';
import { smallestLimits } from '../../src/core/compare/smallest-limits';
import { readValues } from '../../src/core/tensor/read';
import { permute } from '../../src/core/tensor/views';
import { noise, pairOf, tensor } from './tensors';

const TYPES = {
  f32: { r: 2e-5, step: 2 ** -126 },
  f16: { r: 2e-3, step: 2 ** -24 },
  bf16: { r: 1e-2, step: 2 ** -126 },
};

/** The rules of docs/verdicts.md in their plainest form, for a reference that is no distribution. */
function plainRules(got, ref, width, { r, step }, limits, loudFrom) {
  const columns = width < 32 ? ref.length : width;
  const lines = Array.from({ length: ref.length / columns }, () => ({ d: 0, ref: 0, n: 0 }));
  const columnSums = Array.from({ length: columns }, () => ({ ref: 0, n: 0 }));
  const all = { d: 0, ref: 0, n: 0, error: 0, max: 0 };
  const live = [];
  const bad = [];
  ref.forEach((wanted, at) => {
    if (!isFinite(wanted) || !isFinite(got[at])) {
      if (!(limits.nonFinite && Object.is(wanted, got[at]))) bad.push(at);
      return;
    }
    if (got[at] === wanted && (wanted === 0 || wanted <= -1e4)) return;
    if (Math.abs(wanted) >= loudFrom) return;
    const error = Math.abs(got[at] - wanted);
    const d = Math.max(0, error - step);
    const scopes = [all, lines[Math.floor(at / columns)], columnSums[at % columns]];
    for (const scope of scopes) {
      scope.d += d;
      scope.ref += Math.abs(wanted);
      scope.n++;
    }
    all.error += error;
    all.max = Math.max(all.max, error);
    live.push({ at, d, error, size: Math.abs(wanted) });
  });
  const hasNonFinite = bad.length > 0;
  for (const { at, d, error, size } of live) {
    const [line, column] = [lines[Math.floor(at / columns)], columnSums[at % columns]];
    const s = Math.max(line.ref / line.n, column.ref / column.n);
    const isClose = limits.rtol
      ? error <= limits.atol + limits.rtol * size
      : d <= 10 * r * (size + s);
    if (!isClose) bad.push(at);
  }
  const sumsHold =
    limits.rtol ||
    (all.d <= r * all.ref && lines.every((line) => line.n < 32 || line.d <= 4 * r * line.ref));
  return {
    fails: bad.length > 0 || !sumsHold,
    mismatches: bad.length,
    first: bad.reduce((a, b) => Math.min(a, b), Infinity),
    relL1: hasNonFinite ? NaN : all.error / all.ref,
    maxAbs: hasNonFinite ? NaN : all.max,
    count: live.length,
    largest: live.reduce((most, { size }) => Math.max(most, size), 0),
    lowest: live.reduce((least, { at }) => Math.min(least, ref[at]), 0),
    sum: all.ref,
    squares: live.reduce((sum, { size }) => sum + size * size, 0),
  };
}

/** With the rule on loud values. */
function byTheBook(got, ref, width, type, limits) {
  const all = plainRules(got, ref, width, type, limits, Infinity);
  if (all.fails || limits.rtol) return all;
  for (let level = 0, loud = all, { step } = type; level < 3 && loud.largest >= 64; level++) {
    const { largest, squares, count } = loud;
    const from = Number((0.3 * largest).toPrecision(2));
    const isFilling =
      -loud.lowest >= Math.max(from, 9000) ||
      largest >= 5e8 ||
      squares / count >= largest ** 2 / 16;
    if (!isFilling) step = Math.max(step, 2 ** -23 * largest);
    const rest = plainRules(got, ref, width, { ...type, step }, limits, from);
    const isHidden = rest.count >= (isFilling ? 1 : 4) && 32 * rest.squares <= largest * rest.sum;
    if (rest.fails && isHidden)
      return { ...all, fails: true, mismatches: rest.mismatches, first: rest.first };
    if (rest.largest > 0.75 * from) break;
    loud = rest;
  }
  return all;
}

const SPECIALS = [0, -0, NaN, Infinity, -Infinity, -1e9, -2e4, 3e38, 1e-30, 6e-8, 500];

const scenario = fc.record({
  seed: fc.integer({ min: 1, max: 1e6 }),
  shape: fc.constantFrom(
    [3, 50],
    [300, 33],
    [70, 127],
    [9, 1024],
    [1, 40001],
    [2, 33001],
    [2000, 5],
  ),
  dtype: fc.constantFrom('f32', 'f32', 'f16', 'bf16'),
  size: fc.constantFrom(1, 1, 1, 1e-3, 1e-25, 1e25),
  error: fc.constantFrom(0, 0.1, 0.5, 3),
  sparse: fc.boolean(),
  mask: fc.constantFrom(0, 0, -100, -1e4, 6e4),
  turned: fc.boolean(),
  limits: fc.constantFrom(
    {},
    { nonFinite: 'match' },
    { atol: 1e-30, rtol: 0.02, nonFinite: 'match' },
  ),
  edits: fc.array(
    fc.record({
      at: fc.nat(),
      value: fc.constantFrom(...SPECIALS),
      sides: fc.constantFrom(1, 2, 3, 3, 3),
    }),
    { maxLength: 4 },
  ),
});

function build({ seed, shape, dtype, size, error, sparse, mask, turned, limits, edits }) {
  const count = shape[0] * shape[1];
  const wobble = noise(count, seed + 1);
  const scale = dtype === 'f16' ? 1 : size;
  const ref = noise(count, seed).map((value) => (sparse && value < 0.5 ? 0 : value * scale));
  const got = ref.map((value, at) => value * (1 + error * TYPES[dtype].r * wobble[at]));
  for (let at = 0; at < count && mask; at += 3) {
    ref[at] += mask;
    got[at] += mask;
  }
  for (const { at, value, sides } of edits) {
    if (sides & 1) got[at % count] = value;
    if (sides & 2) ref[at % count] = value;
  }
  const pair = pairOf(got, ref, { shape, dtype, ...limits });
  if (!turned) return pair;
  const byColumn = got.map((_, at) => got[(at % shape[0]) * shape[1] + Math.floor(at / shape[0])]);
  return { ...pair, got: permute(tensor(byColumn, shape.toReversed(), dtype), [1, 0]) };
}

test('every path through the comparator agrees with the rules as written', async () => {
  const property = fc.asyncProperty(scenario, async (drawn) => {
    const pair = build(drawn);
    const [got, ref] = [await readValues(pair.got), await readValues(pair.ref)];
    const wanted = byTheBook(got, ref, drawn.shape[1], TYPES[drawn.dtype], drawn.limits);
    const { comparison: row, measurement } = await assess(pair);
    expect(row.verdict === 'fail').toBe(wanted.fails);
    expect([row.mismatches, measurement.mismatches.first]).toEqual([
      wanted.mismatches,
      wanted.first,
    ]);
    for (const figure of ['relL1', 'maxAbs']) {
      if (wanted[figure] > 0) expect(row[figure] / wanted[figure]).toBeCloseTo(1, 6);
      else expect(Number(row[figure])).toBe(wanted[figure]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('each smallest limit passes', async () => {
  let tried = 0;
  const property = fc.asyncProperty(scenario, async (drawn) => {
    const pair = build({ ...drawn, error: 3 });
    for (const limits of smallestLimits(await assess(pair))) {
      tried++;
      expect((await compare({ ...pair, limits })).verdict).toBe('pass');
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
  expect(tried).toBeGreaterThan(20);
});

test.each(['f32', 'f16', 'bf16'])(
  '%s: exact and ulp see one step in a large tensor',
  async (dtype) => {
    const ref = tensor(noise(20_000).with(19_999, 0), undefined, dtype);
    const width = ref.source.size / 20_000;
    for (const [byte, flip, ulp] of [
      [12_345 * width, 1, 1],
      [19_999 * width, 3, 3],
      [20_000 * width - 1, 0x80, 0],
    ]) {
      const got = tensor(await readValues(ref), undefined, dtype);
      got.source.bytes[byte] ^= flip;
      const row = await compare({ got, ref, limits: { exact: true } });
      expect(row).toMatchObject({ verdict: 'fail', mismatches: 1, maxUlp: ulp });
      expect((await compare({ got, ref, limits: { ulp: 1 } })).verdict).toBe(
        ulp > 1 ? 'fail' : 'pass',
      );
    }
  },
);

test('the tail of a large distribution counts', async () => {
  const ref = new Float64Array(1 << 14)
    .fill(2 ** -10)
    .with(5, 1e-12)
    .with(6, 2 ** -9);
  const row = await compare(pairOf(ref.with(5, 0), ref, { shape: [16, 1024] }));
  expect(row).toMatchObject({ verdict: 'fail', mismatches: 1 });
});
