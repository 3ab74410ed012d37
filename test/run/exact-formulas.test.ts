import { expect, test } from 'vitest';
import { run } from './cases';

// The expected values are from Python's integers.
const X = ['1152921504606846977', '18446744073709551615', '12345678901234567890', '7'];
const TENSORS = {
  x: { dtype: 'u64', values: X },
  near: { dtype: 'u64', values: ['1152921504606846976', ...X.slice(1)] },
  signed: { dtype: 'i64', values: ['-9223372036854775807', '-9007199254740993', '-7', '7'] },
  word: { dtype: 'u32', values: [4294967295, 3735928559, 305419897, 1] },
  real: { values: [1e12, 2, 3, 4] },
};

const checked = (row, more = {}) =>
  run({
    params: { SMALL: 2654435761, LONG: '0x9E3779B97F4A7C15' },
    tensors: { ...TENSORS, ...more },
    stages: [{ name: 'check', expect: { y: row } }],
  });

const against = (formula, dtype, values) =>
  checked({ ref: { formula }, exact: true }, { y: { dtype, values } });

test.each([
  ['(word * 2654435761) & 255', 'u32', [79, 63, 169, 177]],
  ['word * SMALL % 256', 'f32', [79, 63, 169, 177]],
  ['(i + 1) * 0xffffffff * 0xffffffff % 2 ** 32', 'u32', [1, 2, 3, 4]],
  ['x - near + 1', 'f32', [2, 1, 1, 1]],
  [
    '(x * 0x9E3779B97F4A7C15) & 0xffffffffffffffff',
    'u64',
    ['17165322342357433365', '7046029254386353131', '9231424360214797114', '6018027440424182931'],
  ],
  [
    'x ^ (x >> 33)',
    'u64',
    ['1152921504741064705', '18446744071562067968', '12345678900489444884', 7],
  ],
  ['floor(x / 1000)', 'u64', ['1152921504606846', '18446744073709551', '12345678901234567', 0]],
  ['ceil(x / 3)', 'u64', ['384307168202282326', '6148914691236517205', '4115226300411522630', 3]],
  ['pow(x, 2) % ((1 << 61) - 1)', 'u64', ['576460752303423490', 49, '1824185864106416901', 49]],
  ['max(near, x)', 'u64', X],
  ['floor(signed / 2)', 'i64', ['-4611686018427387904', '-4503599627370497', -4, 3]],
  ['abs(signed)', 'i64', ['9223372036854775807', '9007199254740993', 7, 7]],
  ['floor(x / 2 ** 60) + 0.5', 'f32', [1.5, 15.5, 10.5, 0.5]],
  ['f32(2 ** 60 + 2 ** 36 + i) / 2 ** 37 % 2', 'f32', [0, 1, 1, 1]],
])('%s is exact', async (formula, dtype, values) => {
  expect(await against(formula, dtype, values)).toMatchObject({ verdict: 'pass' });
});

test.each([
  ['x == near', 'fail'],
  ['x <= near', 'fail'],
  ['x >= near', 'pass'],
  ['x != 18446744073709551614', 'pass'],
  ['x != 0xffffffffffffffff', 'fail'],
  ['f32(x) * 0.5 > 3', 'pass'],
  ['real < LONG && x > 0', 'pass'],
])('the condition %s is a %s', async (holds, verdict) => {
  expect((await checked({ holds })).verdict).toBe(verdict);
});

test('a broken condition shows every digit', async () => {
  expect((await checked({ holds: 'x == near' })).rows[0].reason).toContain(
    'x = 1152921504606846977, near = 1152921504606846976',
  );
});

test.each([
  ['floor(x * 0.001)', '"*" would round 1152921504606846977'],
  ['round(x / 3)', '"/" would round 1152921504606846977'],
  ['(real * 2654435761) & 255', '"&" needs the low bits'],
  ['(word * LONG) % 256', '"LONG" is past 2^53'],
  ['x + 1', 'end it with "& 0xffffffffffffffff"'],
])('%s is refused', async (formula, words) => {
  const { verdict, findings } = await against(formula, 'u64', X);
  expect(verdict).toBe('error');
  expect(findings[0].message).toContain(words);
});
