import { expect, test } from 'vitest';
import { noise } from '../compare/tensors';
import { causes } from './causes';

const X = noise(2048).map((value) => 50 * value);
const clamp = (low, high) => (value) => Math.min(high, Math.max(low, value));
const same = (value) => value;

async function said(got, ref, options) {
  const found = await causes(X.map(got), X.map(ref), { shape: [32, 64], ...options });
  return found.map(({ kind, message }) => `${kind}: ${message}`).join('\n');
}

test.each([
  ['a lost ReLU', same, clamp(0, Infinity), 'The reference is clamped to at least 0,'],
  ['a stray ReLU', clamp(0, Infinity), same, 'The values are clamped to at least 0,'],
  ['a lost saturation', same, clamp(-100, 100), 'The reference is clamped to -100 to 100,'],
  ['ReLU for ReLU6', clamp(0, Infinity), clamp(0, 6), 'The reference is clamped to at most 6,'],
])('%s', async (_, got, ref, says) => {
  expect(await said(got, ref)).toMatch(new RegExp(`^region: ${says}.* makes the row pass\\.$`));
});

test('a saturation that wraps round, or a zeroed tail, is no clamp', async () => {
  const wrapped = (value) => (Math.abs(value) > 100 ? -value : value);
  expect(await said(wrapped, clamp(-100, 100))).not.toContain('clamped');
  const tail = (value, at) => (at % 64 >= 56 ? 0 : Math.abs(value));
  expect(await said(tail, Math.abs)).toMatch(/^region: It is wrong only in columns from 56 on/);
});

test.each([
  [Math.trunc, 'too near to 0'],
  [Math.floor, 'too low'],
  [Math.ceil, 'too high'],
])('%o in place of rounding', async (convert, says) => {
  for (const dtype of ['i32', 'f32']) {
    expect(await said(convert, Math.round, { dtype })).toMatch(
      new RegExp(`^precision: [45]\\d.*% of these whole numbers are 1 ${says}.* the row pass\\.$`),
    );
  }
});

test('counts that are 1 short in half of the tensor are a region', async () => {
  const short = (value, at) => Math.round(value) - Number(at >= 1024);
  expect(await said(short, Math.round, { dtype: 'i32' })).toMatch(
    /^region: [^\n]*rows from 16[^\n]*$/,
  );
});
