import { expect, test } from 'vitest';
import { fuzz } from '../formats/fuzzing';
import { run } from '../run/cases';
import { TARGETS } from './fuzz-targets';

test.each(Object.entries(TARGETS).filter(([name]) => name !== 'captures'))(
  'damaged %s are read or refused',
  async (_, target) => {
    for (const [name, bytes] of target.files) await target.read(name, bytes);
    const { faults, accepted, refused } = await fuzz({
      ...target,
      seed: 7,
      count: target.count / 40,
    });
    expect(faults).toEqual([]);
    expect(Math.min(accepted, refused)).toBeGreaterThan(0);
  },
);

const levels = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1)).join('\n');
const tensors = (text) => `tensors:\n  t0: { shape: [1], fill: 1 }\n${text}`;

test.each([
  [
    'an alias bomb',
    `params:\n  a0: &a0 [1, 1]\n${levels(40, (n) => `  a${n}: &a${n} [*a${n - 1}, *a${n - 1}]`)}`,
    /aliases/,
  ],
  ['an alias to itself', 'params: &p { a: *p }', /aliases/],
  ['deep nesting', `params: { a: ${'['.repeat(50_000)}${']'.repeat(50_000)} }`, /test\.case\.yaml/],
  [
    'tensors that double',
    tensors(levels(60, (n) => `  t${n}: { concat: [t${n - 1}, t${n - 1}] }`)),
    /limit/,
  ],
  ['views in a ring', tensors('  a: { view: b }\n  b: { view: a }'), /depends on itself/],
  [
    'a chain of params deeper than the stack',
    `params:\n${levels(5000, (n) => `  p${n}: p${n + 1} + 1`)}\n  p5001: 1`,
    /test\.case\.yaml.*deep/,
  ],
])('%s is refused', async (_, text, message) => {
  const { verdict, findings } = await run(`version: 1\nstages: []\n${text}\n`);
  expect([verdict, findings[0].message]).toEqual(['error', expect.stringMatching(message)]);
});
