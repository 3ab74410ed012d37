import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assess, compare } from '../../src/core/compare';
import { MARK } from '../../src/core/compare/pair';
import { mapLayout } from '../../src/core/detail/map-layout';
import { commonFactorNote } from '../../src/core/diagnose/common-factor';
import { readValues } from '../../src/core/tensor/read';
import { permute } from '../../src/core/tensor/views';
import { noise, pairOf, tensor } from '../compare/tensors';
import { causes, covered, diagnosePair, kinds } from './causes';

const size = (shape) => shape.reduce((count, length) => count * length, 1);
/** As another order of summation leaves them. */
const wobbled = (values) => {
  const wobble = noise(values.length, 99);
  return values.map((value, at) => value * (1 + 2e-7 * wobble[at]));
};
const moved = (ref, source) => wobbled(ref.map((_, at) => ref[source(at)] ?? 0));

async function only(got, ref, options) {
  const found = await causes(got, ref, options);
  expect(found).toHaveLength(1);
  return `${found[0].kind}: ${found[0].message}`;
}

describe('transposed', () => {
  test.each([
    [[8, 8], [1, 0], 'reference transposed.'],
    [[37, 53], [1, 0], 'stored as [53, 37]'],
    [[3, 5, 7], [2, 0, 1], 'order [2, 0, 1]'],
    [[2, 1, 4, 6, 8], [0, 1, 3, 2, 4], 'order [0, 1, 3, 2, 4]'],
    [[300, 400], [1, 0], 'makes the row pass'],
  ])('%j in the order %j, under either shape', async (shape, order, says) => {
    const ref = noise(size(shape));
    const turned = permute(tensor(ref, shape), order);
    const got = wobbled(await readValues(turned));
    expect(await only(got, ref, { shape })).toMatch(/^transposed: .*makes the row pass/);
    expect(await only(got, ref, { shape })).toContain(says);
    const pair = { got: tensor(got, turned.shape), ref: tensor(ref, shape), limits: {} };
    expect(await diagnosePair(pair)).toMatchObject([{ kind: 'transposed' }]);
  });

  test('a flat dump shows its two axes', async () => {
    const ref = noise(24 * 50);
    const got = moved(ref, (at) => (at % 24) * 50 + Math.floor(at / 24));
    expect(await only(got, ref)).toContain('seen as [24, 50], transposed to [50, 24]');
  });

  test('any order of hidden axes is read off the values', async () => {
    const layouts = fc
      .array(fc.integer({ min: 3, max: 7 }), { minLength: 2, maxLength: 5 })
      .chain((shape) =>
        fc.tuple(
          fc.constant(shape),
          fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }),
        ),
      );
    const property = fc.asyncProperty(
      layouts,
      fc.constantFrom('f32', 'f16'),
      async ([shape, order], dtype) => {
        fc.pre(order[0] !== 0);
        const ref = noise(size(shape));
        const got = wobbled(await readValues(permute(tensor(ref, shape), order)));
        expect(await only(got, ref, { dtype })).toMatch(/^transposed: .*makes the row pass/);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  test('an input that is read with swapped strides', async () => {
    const ref = noise(37 * 53);
    const got = moved(ref, (at) => (at % 53) * 37 + Math.floor(at / 53));
    expect(await only(got, ref, { shape: [37, 53] })).toMatch(/^transposed: .*read as if/);
  });

  test('a mask that moves with the values is no cause of its own', async () => {
    const ref = noise(256).map((value, at) => (at % 16 > 8 + (at >> 4) ? -Infinity : value));
    const got = moved(ref, (at) => (at % 16) * 16 + (at >> 4));
    expect(await kinds(got, ref, { shape: [16, 16], nonFinite: 'match' })).toEqual(['transposed']);
  });

  test('other shapes over the same values are only noted', async () => {
    const pair = { got: tensor(noise(60), [6, 10]), ref: tensor(noise(60), [10, 6]), limits: {} };
    expect(await diagnosePair(pair)).toMatchObject([{ kind: 'note' }]);
    expect(await diagnosePair({ ...pair, got: tensor(noise(60, 2), [6, 10]) })).toEqual([]);
  });
});

describe('shifted', () => {
  test.each([
    [[1003], (at) => at + 1, "1 element too early: [0] holds the reference's [1]"],
    [[1003], (at) => at - 64, '64 elements too late'],
    [[1003], (at) => (at + 1000) % 1003, '3 elements too late, wrapping round'],
    [[20, 50], (at) => (at % 50 ? at - 1 : -1), '1 column too late:'],
    [[20, 50], (at) => at + 2, '2 elements too early in C order'],
    [[20, 50], (at) => at - (at % 50) + ((at + 1) % 50), '1 column too early, wrapping'],
    [[20, 50], (at) => (at % 50 ? at - 51 : -1), '1 row too late and 1 column too late'],
    [[12, 4000], (at) => at + 8000, '2 rows too early'],
  ])('%j %s', async (shape, source, says) => {
    const ref = noise(size(shape));
    const found = await only(moved(ref, source), ref, { shape });
    expect(found).toMatch(/^shifted: .* pass\.$/);
    expect(found).toContain(says);
  });

  test('smooth values give the true distance', async () => {
    const ref = noise(5000).map((_, at) => Math.sin(at / 300));
    expect(
      await only(
        moved(ref, (at) => at + 3),
        ref,
      ),
    ).toContain('3 elements too early');
  });

  test('beside an element that nothing wrote', async () => {
    const ref = noise(500);
    const marks = ref.map((_, at) => (at === 0 ? MARK.unwritten : 0));
    expect(
      await kinds(
        moved(ref, (at) => at - 1),
        ref,
        { marks },
      ),
    ).toEqual(['unwritten', 'shifted']);
  });

  test('in value, by one constant or by a bias for each column', async () => {
    const [ref, bias] = [noise(2000), noise(50, 2)];
    expect(
      await only(
        ref.map((value) => value - 8),
        ref,
      ),
    ).toContain('shifted: Every value is 8 too low');
    const got = ref.map((value, at) => value + bias[at % 50]);
    expect(await only(got, ref, { shape: [40, 50] })).toContain('Each column is off by a constant');
  });
});

describe('scaled', () => {
  const ref = noise(20 * 48);
  test.each([
    [-1, 'times −1, so every sign is flipped'],
    [2, 'times 2.'],
    [0.25, 'times 1/4.'],
    [1 / Math.sqrt(48), '1/√shape[1], where shape[1] = 48'],
    [1 / Math.sqrt(80), '= 1/√80'],
    [Math.LOG2E, '= 1/ln 2'],
    [128 / 127, '= 128/127'],
    [1.2345, 'times 1.2345.'],
    [1 + 5e-5, 'times 1 + 5.00e-5.'],
    [1e-20, 'times 1.00e-20.'],
  ])('by %d', async (factor, says) => {
    const found = await only(wobbled(ref.map((value) => value * factor)), ref, { shape: [20, 48] });
    expect(found).toMatch(/^scaled: .*makes the row pass/);
    expect(found).toContain(says);
  });

  test.each(['f16', 'bf16', 'f64'])('in %s', async (dtype) => {
    const got = ref.map((value) => value / Math.sqrt(48));
    expect(await only(got, ref, { shape: [20, 48], dtype })).toContain('1/√shape[1]');
  });

  test('with a second fault, it says how much it explains', async () => {
    const other = noise(ref.length, 2);
    const got = ref.map((value, at) => 2 * value + 0.01 * other[at]);
    expect(await only(got, ref)).toMatch(/times 2\. .*removes 9\d.*% of the error/);
  });

  test('with an offset, as one minus a probability', async () => {
    const gate = ref.map((value) => 1 / (1 + Math.exp(-value)));
    expect(
      await only(
        gate.map((value) => 1 - value),
        gate,
      ),
    ).toContain('times −1, plus 1.');
  });

  test('one value is scaled only by a factor that means something', async () => {
    expect(await kinds([7.4], [3.7])).toEqual(['scaled']);
    expect(await kinds([7.431], [3.7])).toEqual([]);
  });

  test('a part that is doubled is a region first', async () => {
    const got = ref.map((value, at) => (at >= 896 ? 2 * value : value));
    expect(await kinds(got, ref)).toEqual(['region', 'scaled']);
  });

  test('zeros are no factor', async () => {
    expect(
      await only(
        ref.map(() => 0),
        ref,
      ),
    ).toBe('note: Every value is 0.');
  });
});

describe('permuted', () => {
  const ref = noise(6 * 256);
  const inBlocks = (order) => (at) => at - (at % order.length) + order[at % order.length];
  test.each([
    [(at) => at ^ 1, 'each pair of columns'],
    [(at) => at ^ 3, 'byte order'],
    [(at) => at ^ 16, 'block of 32 columns, the values are swapped half for half'],
    [(at) => at ^ 255, 'Among the 256 columns, the values are reversed'],
    [inBlocks([0, 4, 1, 5, 2, 6, 3, 7]), 'in pairs where the reference has halves'],
    [inBlocks([0, 2, 4, 6, 1, 3, 5, 7]), 'in halves where the reference has pairs'],
    [inBlocks([3, 0, 2, 1]), "the reference's [3, 0, 2, 1]"],
    [(at) => [0, 1, 4, 2, 5, 3][at >> 8] * 256 + (at % 256), 'Among the 6 rows'],
  ])('%s', async (source, says) => {
    const found = await only(moved(ref, source), ref, { shape: [6, 256] });
    expect(found).toMatch(/^permuted: .*makes the row pass/);
    expect(found).toContain(says);
  });

  test('the bytes of each value, even where that makes NaNs', async () => {
    const pair = pairOf(ref, ref);
    Buffer.from(pair.got.source.bytes.buffer).swap32();
    expect((await compare(pair)).nonFinite.got).toBeGreaterThan(0);
    expect(await diagnosePair(pair)).toMatchObject([{ kind: 'permuted', message: /endianness/ }]);
  });

  test('the nibbles of packed bytes', async () => {
    const bytes = ref.map((value) => Math.floor(1e4 * Math.abs(value)) % 256);
    const got = bytes.map((byte) => ((byte << 4) | (byte >> 4)) & 255);
    expect(await only(got, bytes, { dtype: 'u8' })).toContain('permuted: The two nibbles');
  });
});

describe('region', () => {
  test.each([
    [[1003], (at) => at >= 960, 'elements from 960 on'],
    [[5000], (at) => at >= 4096, 'elements from 4,096 on'],
    [[1003], (at) => at === 1002, 'element 1,002 (the last)'],
    [[4096], (at) => at % 32 === 31, 'lane 31 of each 32 elements'],
    [[4096], (at) => (at + 1) % 64 < 2, 'lanes 63 and 0 of each 64 elements'],
    [[16, 256], (at) => at % 256 >= 8, 'columns from 8 on'],
    [[16, 64], (at) => at >> 6 === 9, 'row 9'],
    [
      [64, 64],
      (at) => at >= 48 * 64 && at % 64 >= 48,
      'columns from 48 on (the last tile of 16) within rows from 48',
    ],
    [[37, 53], (at) => at >= 1920, 'elements from 1,920 on in C order'],
    [[4, 8, 32], (at) => (at >> 5) % 8 === 7, 'row 7 (the last)'],
    [[4, 8, 32], (at) => at >> 8 === 2, 'axis-0 slice 2'],
    [[32, 32], (at) => at % 32 > at >> 5, 'the triangle above the diagonal'],
    [
      [20, 30],
      (at) => (at + 1) % 30 < 2 || at < 30 || at >= 570,
      'column 0, column 29 (the last), row 0 and row 19',
    ],
  ])('%j %s', async (shape, isWrong, says) => {
    const [ref, other] = [noise(size(shape)), noise(size(shape), 2)];
    const got = wobbled(ref).map((value, at) => (isWrong(at) ? 9 + other[at] : value));
    const found = await causes(got, ref, { shape });
    expect(found).toMatchObject([
      { kind: 'region', message: expect.stringContaining(`only in ${says}`) },
    ]);
    expect(found[0].message).toContain('The other values pass');
    const wrong = [...ref.keys()].filter(isWrong);
    const drawn = covered(found[0].regions, mapLayout(shape).columns).filter(
      (at) => at < ref.length,
    );
    expect(drawn).toEqual(wrong);
  });

  test('a quiet line that is zeroed, where no element is over its limit', async () => {
    const ref = noise(64 * 64).map((value, at) => (at >> 6 === 9 ? value * 1e-6 : value));
    const got = ref.map((value, at) => (at >> 6 === 9 ? 0 : value));
    expect(await only(got, ref, { shape: [64, 64] })).toMatch(/only in row 9: .* each 0\./);
  });

  test('where the reference is zero, nothing could have been wrong', async () => {
    const lower = (values) => values.map((value, at) => (at % 32 > at >> 5 ? 0 : value));
    expect(await kinds(lower(noise(1024, 2)), lower(noise(1024)), { shape: [32, 32] })).toEqual([]);
  });
});

describe('precision', () => {
  const ref = noise(4096);
  const cutToBf16 = (values) =>
    new Float32Array(
      new Uint32Array(Float32Array.from(values).buffer).map((bits) => bits & 0xffff0000).buffer,
    );
  const tiny = ref.map((value, at) => (at % 4 ? value : value * 1e-5)).map(f16round);
  test.each([
    ['rounded to f16', ref.map(f16round), ref, {}, { precision: 'f16' }],
    ['a reference in f16', ref, ref.map(f16round), {}, { precision: 'f16' }],
    ['cut to bf16', cutToBf16(ref), ref, {}, { precision: 'bf16' }],
    [
      'f16 subnormals flushed',
      tiny.map((value) => (Math.abs(value) < 2 ** -14 ? 0 : value)),
      tiny,
      { dtype: 'f16', ulp: 1 },
      { ulp: 1, subnormals: 'flush' },
    ],
  ])('%s: the proposed setting passes', async (_, got, wanted, options, setting) => {
    const found = await only(got, wanted, options);
    expect(found).toMatch(/^precision: .*makes the row pass/);
    expect(found).toContain(
      `set "${Object.entries(setting)
        .map(([key, value]) => `--${key} ${value}`)
        .join(' ')}"`,
    );
    const pair = pairOf(got, wanted, { dtype: options.dtype, ...setting });
    expect((await compare(pair)).verdict).toBe('pass');
  });

  const { fround } = Math;
  test.each([
    [1e4, '2^−10'],
    [-3e5, '2^−5'],
    [1500, '2^−13'],
  ])('a bias of %d that is added and taken off', async (bias, step) => {
    const got = ref.map((value) => fround(value + bias) - bias);
    const found = await only(got, ref);
    expect(found).toContain(
      `precision: The values are the reference's, rounded to multiples of ${step} `,
    );
    const [low, high] = /value of (\S+) to (\S+)/.exec(found).slice(1).map(Number);
    expect([low <= Math.abs(bias), Math.abs(bias) <= high]).toEqual([true, true]);
  });

  test('a sum that starts from a large bias', async () => {
    const terms = [2, 3, 4, 5, 6, 7].map((seed) => noise(4096, seed));
    const sums = (bias, round) =>
      ref.map((_, at) => terms.reduce((sum, term) => round(sum + term[at]), bias) - bias);
    expect(await only(sums(1e5, fround), sums(0, Number))).toMatch(
      /^precision: .*2\^−7.*within [23] such steps/,
    );
  });

  const loud = ref.map((value) => value * 50);
  test.each([
    ['a dropped fraction', loud.map(Math.trunc), loud],
    ['a floor', loud.map(Math.floor), loud],
    [
      'counts that are off by one',
      loud.map((value, at) => Math.round(value) + (at % 3) - 1),
      loud.map(Math.round),
    ],
    ['other values on a grid', noise(4096, 2).map((value) => fround(value + 1e4) - 1e4), ref],
    ['one value far off the rest', ref.map((value) => fround(value + 1e4) - 1e4).with(9, 5), ref],
  ])('%s is no cancellation', async (_, got, wanted) => {
    expect(await kinds(got, wanted)).not.toContain('precision');
  });

  test('exact, where only the order of summation differs', async () => {
    expect(await only(wobbled(ref), ref, { exact: true })).toMatch(/^precision: .*default limits/);
  });

  test.each([256, 4096])(
    'noise on the whole numbers up to %d is no rounding, and no region',
    async (count) => {
      const [whole, other] = [noise(count).map((_, at) => at + 1), noise(count, 5)];
      const got = whole.map((value, at) => value * (1 + 1e-3 * other[at]));
      expect(await kinds(got, whole, { shape: [count / 32, 32] })).toEqual([]);
    },
  );

  test('a mask or a loud line makes no rounding of a gross fault', async () => {
    const masked = (values) => values.map((value, at) => (at % 40 > at / 40 ? -1e4 : value));
    const live = noise(1600);
    const options = { shape: [40, 40], dtype: 'bf16' };
    expect(await only(masked(live.map((value) => -value)), masked(live), options)).toMatch(
      /^scaled: .* times −1.* the values within ±3,000 pass/,
    );
    const loud = noise(1024).map((value, at) => (at < 16 ? 1e6 * value : value));
    const zeroed = loud.map((value, at) => (at >> 4 === 5 ? 0 : value));
    expect(await kinds(zeroed, loud, { shape: [64, 16] })).not.toContain('precision');
    const quiet = live.map((value, at) => (at < 40 ? 1e-3 * value : value));
    const flipped = quiet.map((value, at) => (at < 40 ? -value : value * 1.0002));
    expect(await kinds(flipped, quiet, { ...options, dtype: 'f16' })).not.toContain('precision');
  });

  test('an error of the size of f16 is not therefore f16', async () => {
    const other = noise(4096, 2);
    expect(
      await kinds(
        ref.map((value, at) => value * (1 + 2e-4 * other[at])),
        ref,
      ),
    ).toEqual([]);
  });
});

describe('non-finite', () => {
  const ref = noise(16 * 64);
  test('says where, and does not hide a second fault', async () => {
    const got = ref.map((value, at) => (at >> 6 === 3 ? NaN : -value));
    const found = await causes(got, ref, { shape: [16, 64] });
    expect(found.map(({ kind }) => kind)).toEqual(['non-finite', 'scaled']);
    expect(found[0].message).toContain('only in row 3. The first is [3, 0]: got NaN');
    expect(found[0].regions).toEqual([{ row: 3, column: 0, rows: 1, columns: 64 }]);
    expect(found[1].message).toContain('the other 960 values pass');
  });

  test('tells a broken reference, a shared mask and an overflow apart', async () => {
    expect(await only(ref, ref.with(5, NaN))).toContain('Only the reference');
    const masked = ref.with(5, -Infinity);
    expect(await only(masked, masked)).toContain('"--non-finite match" makes the row pass');
    const large = ref.with(5, 7e4);
    expect(await only(large, large, { dtype: 'f16', refDtype: 'f32' })).toContain('range of f16');
  });
});

// No schedule can be relied on to show a race, so the two runs are given.
test('runs that differ are told with where they do, and luck is no region', async () => {
  const ref = noise(1024);
  const [first, second] = [2, 3].map((seed) => {
    const other = noise(1024, seed);
    return ref.map((value, at) => (at % 64 === 63 ? other[at] : value));
  });
  const pair = pairOf(first, ref);
  const stage = {
    reruns: [pair.got, tensor(second)],
    inputTypes: [],
    params: {},
    before: async () => undefined,
    operands: () => [],
  };
  expect(
    await diagnosePair(pair, undefined, {
      stage: { ...stage, launch: { dispatches: [] }, rerun: stage.before },
    }),
  ).toMatchObject([
    { kind: 'nondeterministic', message: expect.stringMatching(/16 values.*lane 63 of each 64/) },
  ]);
});

describe('a passing row', () => {
  const noteOn = async (got, ref, shape) => {
    const { comparison, measurement } = await assess(pairOf(got, ref, { shape }));
    expect(comparison.verdict).toBe('pass');
    return commonFactorNote(measurement);
  };
  const rmsNorm = (x, eps) =>
    x.map((value, at) => {
      const row = x.subarray(at - (at % 256), at - (at % 256) + 256);
      return value / Math.sqrt(row.reduce((sum, each) => sum + each * each, 0) / 256 + eps);
    });

  test('gets a note for a lost epsilon, and none for rounding', async () => {
    const x = noise(8 * 256);
    const ref = rmsNorm(x, 1e-5);
    expect(await noteOn(wobbled(rmsNorm(x, 0)), ref, [8, 256])).toMatch(
      /factor of 1 \+ [45].\d\de-6/,
    );
    expect(await noteOn(wobbled(ref), ref, [8, 256])).toBeUndefined();
    expect(await noteOn(ref, ref, [8, 256])).toBeUndefined();
  });
});

describe('a row above the budget', () => {
  const shape = [600, 500];
  const ref = noise(size(shape));
  test.each([
    ['transposed', (at) => ref[(at % 600) * 500 + Math.floor(at / 600)], 'that were tried pass'],
    ['shifted', (at) => ref[at + 500] ?? 0, '1 row too early'],
    ['permuted', (at) => ref[at ^ 3], 'that were tried pass'],
    ['scaled', (at) => ref[at] * (1 + Math.floor(at / 500)), 'per row'],
    [
      'region',
      (at) => (at >= 150_000 && at < 158_000 ? 0 : ref[at]),
      'rows 300 to 315: 8,000 values, each 0',
    ],
    ['region', (at) => (at % 500 >= 496 ? 0 : ref[at]), 'going by a sample'],
  ])('is %s by a sample, and says so', async (kind, value, says) => {
    const [found] = await causes(
      ref.map((_, at) => value(at)),
      ref,
      { shape, budget: 1 << 16 },
    );
    expect(found).toMatchObject({ kind, message: expect.stringContaining(says) });
  });
});

const SHAPES = [
  [],
  [1],
  [7],
  [64],
  [1003],
  [5, 3],
  [37, 53],
  [16, 64],
  [2, 3, 4, 5],
  [3, 1, 40],
  [3, 9000],
];
const VALUES = {
  normal: (value) => value,
  sparse: (value) => Math.max(0, value - 1),
  positive: (value) => 5 + value,
  few: (value) => Math.round(2 * value),
};

test('unrelated values and scattered errors get no cause', async () => {
  const scenario = fc.record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    shape: fc.constantFrom(...SHAPES.filter((shape) => size(shape) >= 64)),
    values: fc.constantFrom(...Object.keys(VALUES)),
    dtype: fc.constantFrom('f32', 'f16', 'bf16'),
    share: fc.constantFrom(1, 1, 0.3, 0.05),
    error: fc.constantFrom(0.2, 3),
  });
  const property = fc.asyncProperty(
    scenario,
    async ({ seed, shape, values, dtype, share, error }) => {
      const [base, other, picks] = [0, 1, 2].map((turn) => noise(size(shape), seed + turn));
      const ref = base.map(VALUES[values]);
      const got = base.map((value, at) =>
        VALUES[values]((1e4 * Math.abs(picks[at])) % 1 < share ? value + error * other[at] : value),
      );
      const pair = pairOf(got, ref, { shape, dtype });
      fc.pre((await compare(pair)).verdict === 'fail');
      expect(await diagnosePair(pair, 1 << 13)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('any failing row gives at most three findings, drawn within its map', async () => {
  const special = fc.constantFrom(0, -0, 1, NaN, Infinity, -1e9, 3e38, 1e-40, 6e-8);
  const scenario = fc.record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    shape: fc.constantFrom(...SHAPES),
    values: fc.constantFrom(...Object.keys(VALUES)),
    dtype: fc.constantFrom('f32', 'f16', 'f64', 'f8_e4m3', 'i32', 'i64'),
    limits: fc.constantFrom(
      {},
      { exact: true },
      { nmse: 1e-7 },
      { atol: 0.01, nonFinite: 'match' },
    ),
    faults: fc.array(
      fc.record({
        from: fc.nat(),
        step: fc.constantFrom(1, 1, 2, 7, 1e6),
        change: fc.oneof(special, fc.constantFrom('double', 'next', 'swap', 'ref', 'mark')),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  });
  const property = fc.asyncProperty(
    scenario,
    async ({ seed, shape, values, dtype, limits, faults }) => {
      const count = size(shape);
      const ref = noise(count, seed).map(VALUES[values]);
      const [got, marks] = [ref.slice(), new Uint8Array(count)];
      for (const { from, step, change } of faults) {
        for (let at = from % count; at < count; at += step) {
          if (change === 'mark') marks[at] = 1 + (seed % 4);
          else if (change === 'ref') ref[at] = NaN;
          else
            got[at] =
              { double: 2 * got[at], next: ref[at + 1], swap: ref[at ^ 1] }[change] ?? +change;
        }
      }
      const fit = (side) => (dtype[0] === 'i' ? side.map((value) => value | 0) : side);
      const pair = pairOf(fit(got), fit(ref), { shape, dtype, marks, ...limits });
      fc.pre((await compare(pair)).verdict === 'fail');
      const found = await diagnosePair(pair, 1 << 12);
      expect(found.length).toBeLessThanOrEqual(3);
      const map = mapLayout(shape);
      for (const { message, regions } of found) {
        expect(message).not.toMatch(/undefined|\[NaN|NaN%/);
        expect(regions.length).toBeGreaterThan(0);
        for (const { row, column, rows, columns } of regions) {
          expect(Math.min(row, column, rows - 1, columns - 1)).toBeGreaterThanOrEqual(0);
          expect(row + rows <= map.rows && column + columns <= map.columns).toBe(true);
        }
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 300 });
});
