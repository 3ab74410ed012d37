import { expect, test } from 'vitest';
import { run } from './cases';

/** Holds the kernel to 2 × 3. */
const bound = (fields, p, product = 'f32(p.n) * f32(p.s)') =>
  run(
    {
      tensors: { p, y: { shape: [1] } },
      stages: [
        { name: 's', shader: 'k.wgsl', workgroups: [1], expect: { y: { ref: { fill: 6 } } } },
      ],
    },
    {
      'k.wgsl': `struct Inner { n: u32 }
        struct P { ${fields} }
        @group(0) @binding(0) var<storage, read_write> y: array<f32>;
        @group(0) @binding(1) var<storage, read> p: P;
        @compute @workgroup_size(1) fn main() { y[0] = ${product}; }`,
    },
  );

const THREE = 0x40400000;

test.each([
  ['n: u32, s: f32', { values: [2, 3] }, '"n" of P is u32'],
  ['s: f32, inner: Inner', { values: [3, 2] }, '"n" of P is u32'],
  ['n: i32, s: f32', { dtype: 'i32', values: [2, 3] }, '"s" of P is f32'],
  ['n: u32, s: f32', { dtype: 'f16', values: [2, 0, 3, 0] }, '"s" of P is f32'],
])('{ %s } refuses %j', async (fields, p, words) => {
  expect(await bound(fields, p, 'p.s')).toMatchObject({
    verdict: 'error',
    findings: [{ kind: 'input', message: expect.stringContaining(words) }],
  });
});

test.each([
  ['n: u32, s: f32', { dtype: 'u32', values: [2, THREE] }],
  ['n: i32, s: f32', { dtype: 'u32', values: [2, THREE] }],
  ['n: u32, s: f32', { dtype: 'u8', values: [2, 0, 0, 0, 0, 0, 0x40, 0x40] }],
  ['n: u32, s: i32', { dtype: 'i32', values: [2, 3] }],
  ['n: f32, s: f32', { values: [2, 3] }],
  ['n: f32, s: f32, _pad: u32, pad1: u32', { values: [2, 3, 0, 0] }],
])('{ %s } takes %j', async (fields, p) => {
  expect((await bound(fields, p)).verdict).toBe('pass');
});
