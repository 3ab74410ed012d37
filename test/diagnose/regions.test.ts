import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mapLayout } from '../../src/core/detail/map-layout';
import { noise } from '../compare/tensors';
import { causes, covered } from './causes';

const size = (shape) => shape.reduce((count, length) => count * length, 1);
const within = (index, from, end) => index >= from && index < end;
/** From 0 to 1, in no pattern. */
const picks = (count, seed) => noise(count, seed).map((value) => (1e4 * Math.abs(value)) % 1);

/** Spoils the elements that `isWrong` chooses by column, row, matrix and place in C order. */
async function located(shape, isWrong, { budget, spoiled = 0 } = {}) {
  const ref = noise(size(shape));
  const [columns, rows = 1] = shape.toReversed();
  const wrong = [...ref.keys()].filter((at) => {
    const line = Math.floor(at / columns);
    return isWrong({ column: at % columns, row: line % rows, matrix: Math.floor(line / rows), at });
  });
  if (wrong.length === 0) return { wrong };
  const got = ref.slice();
  for (const at of wrong) got[at] = spoiled + 9;
  const claim = (await causes(got, ref, { shape, budget })).find(({ message }) =>
    message.includes('only in'),
  );
  const drawn = claim && covered(claim.regions, mapLayout(shape).columns);
  const place = claim && /only in (.*?)(:|\. |, going by)/.exec(claim.message)[1];
  return { wrong, drawn, place };
}

describe.each([0, NaN])('a whole row that is spoiled with %d', (spoiled) => {
  test.each([
    ['rows 5, 20 and 40', [64, 96], ({ row }) => [5, 20, 40].includes(row)],
    ['rows 5 and 37', [64, 96], ({ row }) => row % 32 === 5],
    [
      'columns 3, 4 and 50 to 59',
      [64, 96],
      ({ column }) => within(column, 3, 5) || within(column, 50, 60),
    ],
    [
      'elements 10 to 29 and 700 to 739',
      [900],
      ({ at }) => within(at, 10, 30) || within(at, 700, 740),
    ],
    [
      'columns 64 to 127 within rows 0 to 15 and 48 to 63',
      [64, 256],
      ({ row, column }) => within(column, 64, 128) && !within(row, 16, 48),
    ],
    ['column 23 and row 23', [4, 40, 40], ({ row, column }) => row === 23 || column === 23],
    [
      'columns 7 and 23, and in row 9',
      [40, 40],
      ({ row, column }) => row === 9 || column === 7 || column === 23,
    ],
    ['row 23 within axis-0 slice 1', [4, 40, 32], ({ row, matrix }) => row === 23 && matrix === 1],
    ['lanes 60 to 63 and 0 to 2 of each 64 elements', [4096], ({ at }) => (at + 4) % 64 < 7],
    ['lanes 1 to 31 of each 32 elements', [4096], ({ at }) => at % 32 > 0],
    ['columns from 8 on', [4, 4096], ({ column }) => column >= 8],
  ])('%s', async (says, shape, isWrong) => {
    const { wrong, drawn, place } = await located(shape, isWrong, { spoiled });
    expect(place).toBe(says);
    expect(drawn).toEqual(wrong);
  });

  const chance = picks(8192, 7);
  test.each([
    ['four in five, after a clean start', [64, 128], ({ at }) => at > 200 && chance[at] < 0.8],
    ['all but four lines', [10, 4, 16], ({ row, matrix }) => row !== matrix],
    [
      'a tail and part of a row',
      [64, 128],
      ({ row, column }) => column >= 120 || (row === 33 && column < 30),
    ],
  ])('%s is no region', async (_, shape, isWrong) => {
    expect((await located(shape, isWrong, { spoiled })).place).toBeUndefined();
  });
});

describe.each([0, NaN])('a sample of a row that is spoiled with %d', (spoiled) => {
  const placeOf = async (isWrong) =>
    (await located([64, 512], isWrong, { budget: 4096, spoiled })).place;

  test.each([
    ['columns from 480 on (the last tile of 32)', ({ column }) => column >= 480],
    ['columns from 8 on', ({ column }) => column >= 8],
    ['lanes 0 to 31 of each 64 columns', ({ column }) => column % 64 < 32],
    ['rows 10 to 40', ({ row }) => within(row, 10, 41)],
    [
      'columns 64 to 127 within rows 16 to 31',
      ({ row, column }) => row >> 4 === 1 && column >> 6 === 1,
    ],
  ])('shows %s', async (says, isWrong) => {
    expect(await placeOf(isWrong)).toBe(says);
  });

  test('does not take lanes of C order for lanes of the columns', async () => {
    const { place } = await located([37, 253], ({ at }) => at % 2 === 0, { budget: 1024, spoiled });
    expect(place ?? '').not.toContain('columns');
  });

  test('names no region that is too small for the count, whichever row it misses', async () => {
    for (let stray = 1; stray < 63; stray += 3) {
      const isWrong = ({ row, column }) => column >= 480 || (row === stray && column < 20);
      expect(await placeOf(isWrong)).toBeUndefined();
    }
  });

  test.each([
    [({ row }) => [5, 20, 40].includes(row)],
    [({ row, column }) => column >> 6 === 1 && !within(row, 16, 48)],
  ])('shows no period in a few rows: %s', async (isWrong) => {
    expect((await placeOf(isWrong)) ?? '').not.toMatch(/lane|even|odd/);
  });
});

/** From a source of whole numbers below a bound, to the test of an element. */
const PARTS = {
  range: (below, key, length) => {
    const from = below(length);
    const end = from + 1 + below(length - from);
    return (place) => within(place[key], from, end);
  },
  tail: (below, key, length) => {
    const from = below(length);
    return (place) => place[key] >= from;
  },
  list: (below, key, length) => {
    const indices = Array.from({ length: 1 + below(4) }, () => below(length));
    return (place) => indices.includes(place[key]);
  },
  lanes: (below, key) => {
    const period = 2 << below(5);
    const [shift, length] = [below(period), 1 + below(period - 1)];
    return (place) => (place[key] + shift) % period < length;
  },
  triangle: () => (place) => place.column > place.row,
};

test.each([
  ['all of a whole row', 1 << 20, 1, 0.7],
  ['nearly all of a sampled row', 1024, 0.9, 0.4],
  ['nearly all of a row with a larger sample', 4096, 0.9, 0.5],
])('a region holds the wrong elements: %s', async (_, budget, held, claimed) => {
  const part = fc.tuple(
    fc.constantFrom(...Object.keys(PARTS)),
    fc.constantFrom('column', 'row', 'matrix', 'at'),
  );
  const scenario = fc.record({
    shape: fc.constantFrom([9000], [64, 128], [37, 253], [4, 48, 48], [3, 3000], [20, 9, 40]),
    parts: fc.array(part, { minLength: 1, maxLength: 2 }),
    joined: fc.constantFrom('some', 'every'),
    density: fc.constantFrom(1, 1, 0.7),
    spoiled: fc.constantFrom(0, NaN),
    seed: fc.integer({ min: 1, max: 1e6 }),
  });
  let [rows, claims] = [0, 0];
  const property = fc.asyncProperty(scenario, async (drawnAtRandom) => {
    const { shape, parts, joined, density, spoiled, seed } = drawnAtRandom;
    const chance = picks(size(shape), seed + 1);
    const [column, row = 1, matrix = 1] = shape.toReversed();
    const lengths = { column, row, matrix, at: size(shape) };
    let turn = 0;
    const below = (bound) => Math.floor(chance[turn++] * bound);
    const tests = parts.map(([kind, key]) => PARTS[kind](below, key, lengths[key]));
    const isWrong = (place) => tests[joined]((holds) => holds(place)) && chance[place.at] < density;
    const { wrong, drawn, place } = await located(shape, isWrong, { budget, spoiled });
    if (wrong.length > 0 && wrong.length < density * size(shape)) rows++;
    if (!drawn) return;
    claims++;
    const inside = new Set(drawn);
    const share = wrong.filter((at) => inside.has(at)).length / wrong.length;
    expect(share, place).toBeGreaterThanOrEqual(held);
  });
  await fc.assert(property, { seed: 5, numRuns: 300, endOnFailure: true });
  // Silence alone would pass.
  expect(claims / rows).toBeGreaterThan(claimed);
});
