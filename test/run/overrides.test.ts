import { join } from 'node:path';
import { expect, test } from 'vitest';
import { npyFile } from '../formats/builders';
import { DOUBLE, doubling, elementwise, kernelscope, runPath, shipped, writeCase } from './cases';

const ramp = (factor) =>
  npyFile(
    '<f4',
    [100],
    Float32Array.from({ length: 100 }, (_, i) => factor * (i + 1)),
  );
const FILES = { ...DOUBLE, 'x.npy': ramp(1), 'other.npy': ramp(5) };

function withFile(spec, name, file = 'other.npy', files = {}) {
  const path = writeCase(spec, { ...FILES, ...files });
  return runPath(path, { variant: { tensors: { [name]: join(path, '..', file) } } });
}

const withVariant = (spec, variant) => runPath(writeCase(spec, FILES), { variant });

const refusal = (words) => ({
  verdict: 'error',
  findings: [{ kind: 'input', message: expect.stringMatching(words) }],
});

test('a file replaces the tensor of every arm, which keeps its own transforms', async () => {
  const arms = { a: { tensors: { x: 'x.npy' } }, b: { tensors: { x: { shape: [100], fill: 1 } } } };
  const verdictsOf = async (spec, file) =>
    (await withFile(spec, 'x', file)).rows.map(({ verdict }) => verdict);
  expect(await verdictsOf(doubling({ arms }), 'x.npy')).toEqual(['pass', 'pass']);
  expect(await verdictsOf(doubling({ arms }), 'other.npy')).toEqual(['fail', 'fail']);
  expect(await withFile(doubling({ arms }), 'x', 'none.npy')).toMatchObject(refusal(/none\.npy/));
  const x = { from: 'other.npy', slice: ['0:99'], pad: [[0, 1]] };
  const { rows } = await withFile(doubling({ arms: { a: { tensors: { x } } } }), 'x', 'x.npy');
  expect(rows).toMatchObject([{ verdict: 'fail', mismatches: 1 }]);
});

const STATE = { x: { shape: [100], fill: 1, state: true } };

test.each([
  ['x', { stage: { set: { x: 'x.npy' } } }, /stage "double" sets it before/],
  ['x', { steps: 2, tensors: STATE, stage: { set: { x: 'x.npy' } } }, /sets it before/],
  ['y', {}, /it is an output/],
  ['spare', { tensors: { spare: 'x.npy' } }, /nothing that runs or is checked reads it/],
  ['source', { tensors: { source: 'x.npy', copy: 'source' } }, /nothing that runs/],
])('a file for %s that nothing would read is refused: %j', async (name, parts, words) => {
  expect(await withFile(doubling(parts), name)).toMatchObject(refusal(words));
});

test.each([
  ['source', { tensors: { source: 'x.npy', x: { from: 'source', cast: 'f32' } } }, 'fail'],
  ['source', { tensors: { source: 'x.npy' }, stage: { set: { x: 'source' } } }, 'fail'],
  ['want', { tensors: { want: 'x.npy' }, stage: { expect: { y: { ref: 'want' } } } }, 'fail'],
  ['all', { tensors: { all: { shape: [100] }, x: { view: 'all' } } }, 'fail'],
  ['like', { params: { N: 'like.shape[0]' }, tensors: { like: 'x.npy' } }, 'pass'],
  ['y', { tensors: { y: { shape: [100], fill: 0 } } }, 'pass'],
])('a file for %s counts where it is used at a remove: %j', async (name, parts, verdict) => {
  expect((await withFile(doubling(parts), name)).verdict).toBe(verdict);
});

test('an output that the kernel adds to takes its start from a file', async () => {
  const spec = doubling({ stage: { expect: { y: { ref: { formula: '6 * (i + 1)' } } } } });
  const files = { 'k.wgsl': elementwise('y[i] += x[i];') };
  expect((await withFile(spec, 'y', 'other.npy', files)).verdict).toBe('pass');
});

test('a capture that an arm does without is refused', async () => {
  const files = {
    'c.bin': new Uint8Array(Float32Array.from({ length: 100 }, (_, i) => i + 1).buffer),
    'c.layout.yaml': 'version: 1\ntensors: { x: { dtype: f32, shape: [100] } }',
  };
  const parts = {
    captures: { c: { file: 'c.bin', layout: 'c.layout.yaml' } },
    tensors: { x: 'c#x' },
  };
  expect((await withFile(doubling(parts), 'c', 'c.bin', files)).verdict).toBe('pass');
  const arms = { a: { tensors: { x: 'x.npy' } } };
  expect(await withFile(doubling({ ...parts, arms }), 'c', 'c.bin', files)).toMatchObject(
    refusal(/captures\.c: .* reads its tensors/),
  );
});

test('a param must be read by something', async () => {
  const set = (parts) =>
    withVariant(doubling({ params: { N: 100, W: 64 }, ...parts }), { params: { W: 32 } });
  const workgroups = ['ceil(N / W)'];
  expect(await set({})).toMatchObject(refusal(/params\.W: another value would change nothing/));
  expect((await set({ stage: { workgroups, defines: { W: 64 } } })).verdict).toBe('error');
  for (const parts of [
    { stage: { workgroups } },
    { stage: { flops: 'N * W' } },
    { arms: { a: {}, b: { stages: { double: { workgroups } } } } },
  ])
    expect((await set(parts)).verdict).toBe('pass');
});

test('a seed and hard inputs must change some input', async () => {
  const stage = { expect: { y: { ref: { formula: '2 * x' } } } };
  const drawn = (x) => doubling({ stage, tensors: { x: { shape: [100], ...x } } });
  const plain = drawn({ random: 'normal' });
  for (const variant of [{ seed: 3 }, { inputs: 'huge' }]) {
    expect(await withVariant(doubling(), variant)).toMatchObject(refusal(/would change nothing/));
    expect((await withVariant(plain, variant)).verdict).toBe('pass');
  }
  expect(await withVariant(plain, { inputs: 'masked' })).toMatchObject(refusal(/maskedWhere/));
  const masked = drawn({ random: 'normal', maskedWhere: 'i0 > 90' });
  expect((await withVariant(masked, { inputs: 'masked' })).verdict).toBe('pass');
});

test('a define must be named by some kernel', async () => {
  const kernel = `#ifndef FACTOR\n#define FACTOR 2\n#endif\n${elementwise('y[i] = FACTOR * x[i];')}`;
  const path = writeCase(doubling(), { 'k.wgsl': kernel });
  const withDefines = (defines) =>
    runPath(path, { variant: { swap: { stage: 'double', defines } } });
  expect((await withDefines({ FACTOR: 3 })).verdict).toBe('fail');
  expect((await withDefines({ HALF: 1, FACTOR: '2 * HALF' })).verdict).toBe('pass');
  expect(await withDefines({ FACTRO: 3 })).toMatchObject(refusal(/"FACTRO" would change nothing/));
  const { status, stderr } = kernelscope(['bench', path, '-D', 'FACTRO=3']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('"FACTRO"')]);
});

test('a sweep refuses a flag that its points replace', () => {
  const path = shipped('fixtures/ple/history.case.yaml');
  for (const flags of [
    ['--set', 'C=8', '--over', 'C=1..3'],
    ['--seed', '7', '--seeds', '2'],
  ]) {
    const { status, stderr } = kernelscope(['sweep', path, ...flags]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('would change nothing')]);
  }
});
