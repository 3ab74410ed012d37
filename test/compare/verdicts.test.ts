import { describe, expect, test } from 'vitest';
import { compare } from '../../src/core/compare';
import { MARK } from '../../src/core/compare/pair';
import { memoryTensor } from '../../src/core/tensor/tensor';
import { check, noise, tensor } from './tensors';

const verdict = async (...args) => (await check(...args)).verdict;
const scaled = (values, factor) => values.map((value) => value * factor);
const fromBits = (dtype, words) =>
  memoryTensor('t', dtype, [words.length], new Uint8Array(words.buffer));

function softmax(scores, width) {
  const result = scores.map(Math.exp);
  for (let start = 0; start < result.length; start += width) {
    const line = result.subarray(start, start + width);
    const sum = line.reduce((a, b) => a + b);
    line.forEach((value, at) => (line[at] = value / sum));
  }
  return result;
}

describe('default limits', () => {
  test.each([
    ['f32', 'f32', 2e-5],
    ['f64', 'f64', 2e-5],
    ['f16', 'f32', 2e-3],
    ['f32', 'bf16', 1e-2],
    ['f16', 'bf16', 1e-2],
  ])('%s against %s allows %d', async (dtype, refDtype, limit) => {
    const ref = noise(4096);
    const near = await check(scaled(ref, 1 + 0.7 * limit), ref, { dtype, refDtype });
    expect(near).toMatchObject({ verdict: 'pass', limit: { relL1: limit } });
    expect(near.reason).toBeUndefined();
    const far = await check(scaled(ref, 1 + 1.3 * limit), ref, { dtype, refDtype });
    expect(far).toMatchObject({ verdict: 'fail', mismatches: 0 });
  });

  test('a quiet line that is zeroed fails', async () => {
    const ref = noise(64 * 64).map((value, at) => (at >> 6 === 9 ? value * 1e-6 : value));
    const got = ref.map((value, at) => (at >> 6 === 9 ? 0 : value));
    const row = await check(got, ref, { shape: [8, 8, 64] });
    expect(row).toMatchObject({ verdict: 'fail', mismatches: 0 });
    expect(row.reason).toContain('line [1, 1, :]');
    expect(await verdict(got, ref, { shape: [256, 16] })).toBe('pass');
  });

  test.each([[[1 << 20]], [[1024, 1024]], [[4, 1 << 18]]])(
    'one bad value in %j fails',
    async (shape) => {
      const ref = noise(1 << 20);
      const row = await check(ref.with(777_777, ref[777_777] + 0.01), ref, { shape });
      expect(row).toMatchObject({ verdict: 'fail', mismatches: 1, count: 1 << 20 });
      expect(row.relL1).toBeLessThan(2e-8);
    },
  );

  test('a loud column allows its own rounding errors, and no other column does', async () => {
    const ref = noise(64 * 512).map((value, at) => (at % 512 === 3 ? value * 100 : value));
    ref[3] = ref[4] = 0.001;
    expect(await verdict(ref.with(3, 0.003), ref, { shape: [64, 512] })).toBe('pass');
    expect(await verdict(ref.with(4, 0.003), ref, { shape: [64, 512] })).toBe('fail');
  });

  test.each([8, 256])('the tail of a distribution over %d values counts', async (width) => {
    const ref = softmax(noise(16 * width).with(5, -20), width);
    expect(await check(ref.with(5, 0), ref, { shape: [16, width] })).toMatchObject({
      mismatches: 1,
    });
    const doubled = scaled(ref, 2);
    expect(await verdict(doubled.with(5, 0), doubled, { shape: [16, width] })).toBe('pass');
  });

  test('a mask does not hide garbage in the live scores', async () => {
    const masked = (values) => values.map((value, at) => (at % 64 > at >> 6 ? -1e9 : value));
    const ref = masked(noise(4096));
    const row = await check(masked(noise(4096, 2)), ref, { shape: [64, 64] });
    expect(row.verdict).toBe('fail');
    expect(row.relL1).toBeGreaterThan(1);
    expect(await verdict(ref, ref, { shape: [64, 64] })).toBe('pass');
  });

  test('nor does a mask that differs in its last bit', async () => {
    const ref = noise(4096).map((value, at) => (at % 2 ? -1e9 : value));
    const got = noise(4096, 2).map((value, at) => (at % 2 ? -1e9 - 64 : value));
    expect((await check(got, ref, { shape: [64, 64] })).reason).toContain('Leaving out the loud');
  });

  describe.each([
    ['a mask that bf16 rounds to −9,984', 'bf16', () => -1e4],
    ['a mask that is added', 'f16', (value) => value - 1e4],
    ['two masks that are added', 'f32', (value, at) => value - (at % 2 ? 1e4 : 2e4)],
    ['masks of two sizes', 'f16', (value, at) => (at % 2 ? value - 1e4 : -65504)],
    ['the −100 of a shifted window', 'bf16', (value) => value - 100],
    ['padding of 1e9', 'f32', () => 1e9],
    ['padding of the largest f32', 'f32', () => 3.4e38],
    ['padding of 1e300', 'f64', () => 1e300],
  ])('%s', (_, dtype, masking) => {
    test.each([[[4, 8]], [[40, 24]], [[64, 64]]])('hides no fault in %j', async (shape) => {
      const count = shape[0] * shape[1];
      const masked = (values) =>
        values.map((value, at) => (at % 8 >= 2 ? masking(value, at) : value));
      const live = noise(count);
      const ref = masked(live);
      const off = { f64: 1e-3, f32: 1e-3, f16: 0.02, bf16: 0.1 }[dtype];
      expect(await verdict(masked(scaled(live, 1 + off)), ref, { dtype, shape })).toBe('fail');
      const oneOff = await check(ref.with(9, ref[9] + 20 * off), ref, { dtype, shape });
      expect(oneOff).toMatchObject({ verdict: 'fail', mismatches: 1 });
      const rounded = masked(scaled(live, 1 + off / 100));
      expect(await verdict(rounded, ref, { dtype, shape })).toBe('pass');
    });
  });

  test.each([
    [{ atol: 10 }, { atol: 0.1 }],
    [{ nmse: 1e-7 }, { nmse: 1e-21 }],
  ])('padding does not make a check of %j', async (idle, telling) => {
    const ref = noise(256).map((value, at) => (at % 2 ? 1e9 : value));
    const got = ref.with(0, ref[0] + 1e-3);
    expect(await verdict(got, ref, idle)).toBe('vacuous');
    expect(await verdict(got, ref, telling)).toBe('pass');
  });

  test('one massive activation does not hide a dead channel', async () => {
    const ref = noise(64 * 512).with(7, 3000);
    const got = ref.map((value, at) => (at > 7 && at % 512 === 7 ? 0 : value));
    const row = await check(got, ref, { shape: [64, 512], dtype: 'bf16', refDtype: 'f32' });
    expect(row.verdict).toBe('fail');
    expect(row.mismatches).toBeGreaterThan(50);
  });

  test('the lesser values of a loud channel, and the noise beside a tone, keep their allowance', async () => {
    const [values, wobble] = [noise(8 * 512), noise(8 * 512, 2)];
    const size = (at) => (at % 256 === 3 ? 1e6 : 1);
    const ref = values.map((value, at) => value * size(at));
    const got = ref.map((value, at) => value + 4e-3 * wobble[at] * size(at));
    expect(await verdict(got, ref, { shape: [8, 512], precision: 'bf16' })).toBe('pass');
    for (const floor of [1e-13, 1e-2]) {
      const exact = scaled(values, floor).with(5, 2048);
      const spectrum = exact.map((value, at) => value + 4e-6 * wobble[at]);
      expect(await verdict(spectrum, exact)).toBe('pass');
      if (floor < 1e-6) expect(await verdict(spectrum, exact, { atol: 1e-3 })).toBe('pass');
    }
  });

  test.each([
    [-1e8, 1],
    [-1e6, 0.02],
    [-1e4, 2e-4],
  ])('a few masks of %d that differ in their last bit hide no error of %d', async (mask, error) => {
    const [live, wobble] = [noise(4096), noise(4096, 2)];
    const ref = live.map((value, at) => (at % 512 < 4 ? mask : value));
    const got = ref.map((value, at) =>
      at % 512 < 4 ? mask * (1 + 1e-7) : value + error * wobble[at],
    );
    expect(await verdict(got, ref, { shape: [8, 512] })).toBe('fail');
  });

  test('two allowed tokens among banned ones, and small values among padding, count', async () => {
    const logits = (yes, no) => new Float64Array(32_000).fill(-1e4).with(7, yes).with(900, no);
    expect(await verdict(logits(-7, 40), logits(12.5, 3.25), { dtype: 'bf16' })).toBe('fail');
    const padded = (values) => values.map((value, at) => (at % 4 ? -1000 : value));
    const small = scaled(noise(512), 1e-4);
    expect(await verdict(padded(scaled(small, 0)), padded(small))).toBe('fail');
  });

  describe.each([4, 64, 20_000])('of %i tokens with outlier channels of graded sizes', (tokens) => {
    const SIZES = [16_000, -9000, 4500, 2000, 900, 400];
    const ref = noise(tokens * 128).map((value, at) => value + (SIZES[at % 128] ?? 0));
    const options = { shape: [tokens, 128], dtype: 'bf16', refDtype: 'f32' };

    test('one whose other features are zeroed fails', async () => {
      const got = ref.map((value, at) => (at >> 7 === tokens - 2 && at % 128 >= 6 ? 0 : value));
      const row = await check(got, ref, options);
      expect(row).toMatchObject({
        verdict: 'fail',
        reason: expect.stringContaining(`line [${tokens - 2}, :]`),
      });
      expect(await verdict(ref, ref, options)).toBe('pass');
    });
  });

  test.each([32, 5000])(
    'a quiet column of %i packed pairs counts, unless it is noise',
    async (n) => {
      const pairs = (first) => noise(2 * n).map((x, at) => (at % 2 ? 2e4 * Math.exp(x) : first(x)));
      const options = { shape: [n, 2], dtype: 'bf16' };
      const row = await check(
        pairs(() => 0),
        pairs((x) => 2 + x / 2),
        options,
      );
      expect(row).toMatchObject({ verdict: 'fail', reason: expect.stringContaining('column 0') });
      const [got, ref] = [pairs((x) => 1e-3 * x), pairs((x) => -1e-3 * x)];
      expect(await verdict(got, ref, options)).toBe('pass');
    },
  );

  test('a sparse ReLU passes', async () => {
    const before = noise(256 * 256);
    const wobble = noise(256 * 256, 2);
    const ref = before.map((value) => Math.max(0, value - 2.7));
    const got = before.map((value, at) => Math.max(0, value - 2.7 + 1e-6 * wobble[at]));
    expect(await verdict(got, ref, { shape: [256, 256] })).toBe('pass');
  });

  test('one subnormal step is free, and f16 subnormals flush only where that is declared', async () => {
    expect(await verdict([1, 0], [1, 1e-40])).toBe('pass');
    const ref = softmax(scaled(noise(64), 4), 64);
    const got = ref.map((value) => (value < 2 ** -14 ? 0 : value));
    expect(await verdict(got, ref, { dtype: 'f16' })).toBe('fail');
    expect(await verdict(got, ref, { dtype: 'f16', subnormals: 'flush' })).toBe('pass');
  });

  test.each(['i32', 'u8', 'f8_e4m3'])('%s must be equal unless a limit is given', async (dtype) => {
    expect(await check([16, 30], [16, 32], { dtype })).toMatchObject({
      verdict: 'fail',
      mismatches: 1,
    });
    expect(await verdict([16, 32], [16, 32], { dtype })).toBe('pass');
    const loose = await check([16, 30], [16, 32], { dtype, atol: 2 });
    expect(loose).toMatchObject({ verdict: 'pass', reason: expect.stringContaining('defaults') });
  });

  test('64-bit integers stay exact', async () => {
    const wide = (value) => fromBits('i64', BigInt64Array.of(7n, value));
    const row = await compare({ got: wide(2n ** 62n + 1n), ref: wide(2n ** 62n), limits: {} });
    expect(row).toMatchObject({ verdict: 'fail', mismatches: 1, maxAbs: 1 });
    expect(row.reason).toContain('4611686018427387905');
    const ref = tensor([7, 2 ** 62], [2], 'f64');
    expect((await compare({ got: wide(2n ** 62n + 1n), ref, limits: {} })).verdict).toBe('fail');
    expect((await compare({ got: wide(2n ** 62n), ref, limits: {} })).verdict).toBe('pass');
  });
});

describe('explicit limits', () => {
  const ref = [1, 2, -4, 8];
  test.each([
    [{ atol: 0.125 }, 8.125, 8.25],
    [{ rtol: 0.125 }, 9, 9.01],
    [{ atol: 0.5, rtol: 0.125 }, 9.5, 9.6],
    [{ ulp: 2 }, 8 + 2 * 2 ** -20, 8 + 3 * 2 ** -20],
    [{ ulp: 2 }, 8 - 2 * 2 ** -21, 8 - 3 * 2 ** -21],
    [{ nmse: 1e-2 }, 8.9, 9],
    [{ exact: true }, 8, 8 + 2 ** -20],
    [{ preset: 'torch' }, 8.00002, 8.000022],
    [{ relL1: 1e-2 }, 8.14, 8.16],
    [{ precision: 'f16' }, 8.029, 8.031],
    [{ precision: 'q8' }, 8.29, 8.31],
    [{ atol: 1, nmse: 1e-4 }, 8.09, 8.1],
    [{ atol: 0.01, relL1: 0.1 }, 8.009, 8.02],
  ])('%j passes %d and fails %d', async (limits, near, far) => {
    expect(await verdict(ref.with(3, near), ref, limits)).toBe('pass');
    expect(await verdict(ref.with(3, far), ref, limits)).toBe('fail');
  });

  test.each([{ atol: 0.1 }, { relL1: 1e-2 }, { precision: 'bf16' }])(
    'a pass by %j says when the defaults would fail',
    async (limits) => {
      const wanted = noise(1 << 16);
      const oneOff = await check(wanted.with(9, wanted[9] + 0.01), wanted, limits);
      expect(oneOff).toMatchObject({ verdict: 'pass', mismatches: 0 });
      expect(oneOff.reason).toContain('defaults');
      expect((await check(scaled(wanted, 1 + 1e-6), wanted, limits)).reason).toBeUndefined();
    },
  );

  test('exact tells zeros apart, and gives the first deviation in hex', async () => {
    const row = await check([1, -0], [1, 0], { exact: true });
    expect(row.reason).toContain('[1]: got 0x80000000 (-0), expected 0x00000000 (0)');
  });

  test('exact across types goes by value, not by bytes', async () => {
    const bits = Uint32Array.of(0x3f800000);
    const pair = {
      got: fromBits('u32', bits),
      ref: fromBits('f32', bits),
      limits: { exact: true },
    };
    expect((await compare(pair)).verdict).toBe('fail');
    expect(await verdict([0.5], [0.5], { dtype: 'f16', refDtype: 'f32', exact: true })).toBe(
      'pass',
    );
    expect(await verdict([0.1], [0.1], { dtype: 'f16', refDtype: 'f32', exact: true })).toBe(
      'fail',
    );
  });

  test('exact sees a NaN with another payload', async () => {
    const nan = (bits) => fromBits('f32', Uint32Array.of(0x3f800000, bits));
    const limits = { exact: true, nonFinite: 'match' };
    const row = await compare({ got: nan(0x7fc00001), ref: nan(0x7fc00000), limits });
    expect(row).toMatchObject({ verdict: 'fail', mismatches: 1 });
  });

  test.each([NaN, -1, Infinity])('a limit of %d is refused', async (limit) => {
    for (const key of ['relL1', 'atol', 'rtol', 'ulp', 'nmse']) {
      await expect(check([9], [1], { [key]: limit })).rejects.toThrow(key);
    }
  });

  test('a magnitude stands in for a sum that cancels', async () => {
    expect(await verdict([0.01001, 0.02], [0.01, 0.02])).toBe('fail');
    expect(await verdict([0.01001, 0.02], [0.01, 0.02], { magnitude: [1, 1] })).toBe('pass');
    expect(await verdict([5, 5], [0.01, 0.02], { magnitude: [1e9, 1e9] })).toBe('vacuous');
    await expect(check([5], [1], { magnitude: [Infinity] })).rejects.toThrow('finite');
  });
});

describe('NaN and infinity', () => {
  test.each([
    [NaN, 2],
    [2, NaN],
    [NaN, NaN],
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ])('%d against %d fails under any limit', async (got, ref) => {
    for (const limits of [{}, { atol: 0.5 }, { exact: true }, { nmse: 0.1 }, { ulp: 4 }]) {
      const row = await check([1, got], [1, ref], limits);
      expect(row).toMatchObject({ verdict: 'fail', mismatches: 1, relL1: 'NaN', maxAbs: 'NaN' });
      expect(row.nonFinite).toEqual({ got: +!isFinite(got), ref: +!isFinite(ref) });
      expect(row.reason).toContain('first at [1]');
    }
  });

  test('match accepts the same kind at the same place', async () => {
    const match = { nonFinite: 'match' };
    const row = await check([1, -Infinity, NaN], [1, -Infinity, NaN], match);
    expect(row).toMatchObject({ verdict: 'pass', relL1: 0, nonFinite: { got: 2, ref: 2 } });
    expect(await verdict([1, Infinity], [1, -Infinity], match)).toBe('fail');
    expect(await verdict([1, NaN], [1, Infinity], match)).toBe('fail');
    expect(await verdict([2, NaN], [1, NaN], match)).toBe('fail');
  });

  test.each([
    ['f32', 1e38],
    ['f32', 1e-30],
    ['f64', 1e308],
    ['f64', 1e200],
    ['f64', 1e-200],
  ])('%s values near %d neither overflow nor vanish into a pass', async (dtype, size) => {
    const ref = noise(4096).map((value) => (1 + 0.1 * Math.tanh(value)) * size);
    for (const limits of [{}, { nmse: 1e-7 }, { rtol: 1e-4 }]) {
      expect(await verdict(scaled(ref, 1.001), ref, { dtype, ...limits })).toBe('fail');
      expect(await verdict(scaled(ref, -1), ref, { dtype, ...limits })).toBe('fail');
      expect(await verdict(ref, ref, { dtype, ...limits })).toBe('pass');
    }
    expect((await check(scaled(ref, 1.001), ref, { dtype })).relRms).toBeCloseTo(1e-3, 7);
  });
});

describe('a check that cannot fail is vacuous', () => {
  test.each([
    ['zeros', [0, 0], {}],
    ['zeros and matched NaN', [0, NaN], { nonFinite: 'match' }],
    ['no elements', [], { zeros: 'expected' }],
    ['all ignored', [1, 2], { marks: [MARK.ignored, MARK.ignored] }],
    ['one source', [1, 2], { sameSource: true }],
    ['atol above every value', [1e-6, -2e-6], { atol: 1e-5 }],
    ['torch on tiny values', [1e-6, -2e-6], { preset: 'torch' }],
    ['atol above every live value', [1, -1e9], { atol: 10 }],
    ['rtol of 1', [1, 2], { rtol: 1 }],
    ['relL1 of 1', [1, 2], { relL1: 1 }],
    ['nmse of 1', [1, 2], { nmse: 1 }],
    ['ulp down to zero', [1, 2], { ulp: 2 ** 30 }],
    ['only subnormals', [1e-40, 2e-40], {}],
    ['only flushed values', [1e-5, 2e-5], { dtype: 'f16', subnormals: 'flush', exact: true }],
  ])('%s', async (_, values, options) => {
    expect(await check(values, values, options)).toMatchObject({
      verdict: 'vacuous',
      reason: expect.any(String),
    });
  });

  test('unless zeros are meant, or one limit of several bites', async () => {
    expect(await verdict([0, 0], [0, 0], { zeros: 'expected' })).toBe('pass');
    expect(await verdict([0, 1e-9], [0, 0], { zeros: 'expected' })).toBe('fail');
    expect(await verdict([1, 2], [1, 2], { atol: 5, nmse: 1e-7 })).toBe('pass');
    expect(await verdict([0, -1e9], [0, -1e9])).toBe('pass');
  });
});

describe('marks', () => {
  test.each([
    ['ignored', NaN, { verdict: 'pass', count: 1, mismatches: 0, nonFinite: { got: 0, ref: 0 } }],
    ['unwritten', 2, { verdict: 'fail', mismatches: 1, unwritten: 1, relL1: 'NaN' }],
    ['readsOutput', 2, { verdict: 'fail', mismatches: 1, unwritten: 0 }],
    ['expectNan', NaN, { verdict: 'pass', count: 2, relL1: 0 }],
    ['expectNan', 2, { verdict: 'fail', mismatches: 1 }],
    ['expectNan', Infinity, { verdict: 'fail', mismatches: 1 }],
  ])('%s on %d', async (mark, value, expected) => {
    expect(await check([1, value], [1, 2], { marks: [0, MARK[mark]] })).toMatchObject(expected);
  });
});

describe('shapes', () => {
  test.each([
    [[2, 3], [1, 2, 1, 3], 'pass'],
    [[6], [2, 3], 'pass'],
    [[2, 3], [1, 6], 'pass'],
    [[2, 3], [3, 2], 'fail'],
    [[3], [2, 3], 'fail'],
    [[], [1], 'pass'],
    [[0, 3], [2, 3], 'fail'],
  ])('%j against %j: %s', async (gotShape, refShape, expected) => {
    const ones = (shape) => tensor(new Array(shape.reduce((a, b) => a * b, 1)).fill(1), shape);
    const row = await compare({ got: ones(gotShape), ref: ones(refShape), limits: {} });
    expect(row.verdict).toBe(expected);
  });

  test('a flat side is held to the lines of the other', async () => {
    const ref = noise(4096).map((value, at) => (at < 64 ? value * 1e-6 : value));
    const got = tensor(
      ref.map((value, at) => (at < 64 ? 0 : value)),
      [64, 64],
    );
    expect((await compare({ got, ref: tensor(ref), limits: {} })).verdict).toBe('fail');
  });
});

test('an aborted comparison rejects', async () => {
  const pair = { got: tensor([1]), ref: tensor([1]), limits: {} };
  await expect(compare(pair, { signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow(
    'stop',
  );
});

test('an error just over its limit is shown with the digits that say so', async () => {
  const { reason } = await check([1.00002002, 1.00002002], [1, 1], { dtype: 'f64' });
  expect(reason).toBe('Relative L1 is 2.002000e-5, over the limit of 2e-5.');
});
