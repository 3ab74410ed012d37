import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { noise } from '../compare/tensors';
import { causes } from './causes';

const [ROWS, COLUMNS] = [24, 64];
const X = noise(ROWS * COLUMNS + 1024);
const x = (row, column) => X[row * COLUMNS + column];

const table = (value) =>
  Array.from({ length: ROWS * COLUMNS }, (_, at) => value(Math.floor(at / COLUMNS), at % COLUMNS));
const sumOver = (count, term) =>
  Array.from({ length: count }, (_, at) => term(at)).reduce((a, b) => a + b);

async function said(got, ref, options) {
  const found = await causes(table(got), table(ref), { shape: [ROWS, COLUMNS], ...options });
  return found.map(({ kind, message }) => `${kind}: ${message}`).join('\n');
}

const softmax = (score) => (row, column) =>
  Math.exp(score(row, column)) / sumOver(COLUMNS, (at) => Math.exp(score(row, at)));
const causal = (scale) =>
  softmax((row, column) => (column > row ? -Infinity : scale * x(row, column)));

const normalised = (count) => (row, column) => {
  const mean = sumOver(count, (at) => x(row, at)) / count;
  return (x(row, column) - mean) / Math.sqrt(sumOver(count, (at) => (x(row, at) - mean) ** 2));
};

const rotary = (distance, position, base) => (row, column) => {
  const isFirst = Math.floor(column / distance) % 2 === 0;
  const pair = distance === 1 ? column >> 1 : column % distance;
  const angle = position(row) * base ** ((-2 * pair) / COLUMNS);
  const partner = isFirst ? -x(row, column + distance) : x(row, column - distance);
  return x(row, column) * Math.cos(angle) + partner * Math.sin(angle);
};
const same = (value) => value;
const positive = (row, column) => 0.1 + Math.abs(x(row, column));

describe.each(['f32', 'bf16'])('in %s', (dtype) => {
  test.each([
    ["permuted: Every row holds the reference's row 0", (_, c) => x(0, c), x],
    ["permuted: Every row holds the reference's last, row 23", (_, c) => x(23, c), x],
    ["permuted: The columns repeat the reference's first 16", (r, c) => x(r, c % 16), x],
    ['permuted: Each block of 4 columns repeats the first', (r, c) => x(r, c & ~3), x],
    ["permuted: Each of the reference's rows comes 3 times", (r, c) => x(Math.floor(r / 3), c), x],
    ['shifted: The rows start 68 apart, not 64, in the reference', (r, c) => X[68 * r + c], x],
    ['shifted: The rows start 63 apart, not 64, in the reference', (r, c) => X[63 * r + c], x],
    [
      "shifted: The reference's rows start 72 apart, not 64, in the output",
      (r, c) => ((64 * r + c) % 72 < 64 ? x(Math.floor((64 * r + c) / 72), (64 * r + c) % 72) : 0),
      x,
    ],
    [
      'permuted: 20 of 24 rows are other rows of the reference: [2, :] holds its [4, :], [3, :] holds its [9, :]',
      (r, c) => x((r * r) % ROWS, c),
      x,
    ],
    [
      "scaled: The values are the reference's to the power 2.",
      (r, c) => positive(r, c) ** 2,
      positive,
    ],
    [
      "scaled: The values are the reference's to the power −1.",
      (r, c) => 1 / positive(r, c),
      positive,
    ],
    [
      "scaled: The values are a softmax of scores that are the reference's times 2",
      causal(2),
      causal(1),
    ],
    [
      "scaled: The values are the reference's times one factor per row and another per column",
      (r, c) => x(r, c) * positive(0, r) * x(1, c),
      x,
    ],
    [
      "scaled: Each row is the reference's times a factor of its own, plus",
      normalised(8),
      normalised(64),
    ],
    [
      'shifted: Pairs of neighbours have the right length and the wrong angle',
      rotary(1, (row) => row + 1, 100),
      rotary(1, same, 100),
    ],
    [
      'shifted: Pairs of columns that are 32 apart have the right',
      rotary(32, same, 1e4),
      rotary(32, same, 100),
    ],
  ])('%s', async (says, got, ref) => {
    const lines = (await said(got, ref, { dtype })).split('\n');
    expect(lines[0].slice(0, says.length)).toBe(says);
    expect(lines[0]).toMatch(/ pass\.$/);
  });
});

test('codes that wrap round below their zero point are named', async () => {
  const scale = (row, column) => x(row, column >> 5);
  const steps = (row, column) => ((row * 5 + column * column) % 16) - 8;
  const got = (row, column) => Math.fround(steps(row, column) >>> 0) * scale(row, column);
  const ref = (row, column) => steps(row, column) * scale(row, column);
  expect(await said(got, ref)).toMatch(
    /^shifted: .* unsigned subtraction wraps .* the row pass\.$/,
  );
  expect(await said(got, x)).not.toContain('unsigned');
});

test('on a ramp, a lost constant is no move', async () => {
  const ramp = (start) => (row, column) => start + row * COLUMNS + column;
  expect(await said(ramp(0), ramp(3))).toMatch(/^shifted: Every value is 3 too low\.[^\n]*$/);
});

test('a copy of a neighbour is no swap, and a moved one-hot row no order of blocks', async () => {
  expect(await said((row, column) => x(row, Math.min(column, 62)), x)).not.toContain('permuted');
  const hot = (by) => (row, column) => Number(column === 2 + ((row * row) % 5) + by);
  expect(await said(hot(1), hot(0))).toMatch(/^shifted: The values come 1 column too late/);
});

test('a count of values says that it leaves out matching zeros', async () => {
  const lower = (row, column) => (column > row ? 0 : x(row, column));
  const got = (row, column) => lower(row, column) * (row < 10 ? x(column + 12, row) : 1);
  expect(await said(got, lower)).toContain('all 55 values there that are not zero or masked');
});

test('exp2 in place of exp is named', async () => {
  const scores = (scale) => softmax((row, column) => scale * x(row, column));
  expect(await said(scores(Math.LN2), scores(1))).toContain('times 0.69315 = ln 2.');
});

test('unrelated values of one kind get no cause', async () => {
  const kinds = [same, Math.exp, (value) => Math.max(value, 0), (value) => 100 + value, Math.round];
  const seed = fc.integer({ min: 2, max: 1e6 });
  const side = fc.constantFrom(4, 8, 12, 32);
  await fc.assert(
    fc.asyncProperty(seed, side, side, fc.constantFrom(...kinds), async (at, rows, half, kind) => {
      const [got, ref] = [at, at + 1e6].map((each) => noise(2 * rows * half, each).map(kind));
      const found = await causes(got, ref, { shape: [rows, 2 * half] });
      expect(found.filter(({ kind }) => kind !== 'region')).toEqual([]);
    }),
    { seed: 6, numRuns: 150 },
  );
});
