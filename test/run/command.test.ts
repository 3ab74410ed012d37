import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { entryPath } from '../../src/main/engine/installation';
import { folderWith } from '../project/scratch';
import { npy } from '../window/project';
import { pleCapture } from './captures';
import { DOUBLE, doubling, elementwise, kernelscope, shipped, writeCase } from './cases';

const [INPUT, OUTPUT] = ['in', 'out'].map((side) => shipped(`fixtures/ple/ple_${side}.bin`));
const TRIPLE = { 'k.wgsl': elementwise('y[i] = 3 * x[i];') };
const NO_DRIVER = { env: { ...process.env, NODE_OPTIONS: '--no-addons' } };

test('two captures, in either order, find their case', () => {
  const { status, stdout } = kernelscope(['run', OUTPUT, INPUT]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/11 +result .* pass/);
  expect(stdout).toContain('84 of 84');
});

test('a failure exits 1, with the fields of the contract', () => {
  const { status, json } = kernelscope(['run', writeCase(doubling(), TRIPLE), '--json']);
  const row = {
    stage: 'double',
    tensor: 'y',
    step: 0,
    verdict: 'fail',
    count: 100,
    mismatches: 100,
    unwritten: 0,
    relL1: 0.5,
    relRms: 0.5,
    maxAbs: 100,
    nonFinite: { got: 0, ref: 0 },
    origin: 'introduced',
  };
  expect(status).toBe(1);
  expect(json).toMatchObject({ version: 1, verdict: 'fail', rows: [row], firstFailure: row });
});

test('a WGSL error exits 2, with file:line:column', () => {
  const path = writeCase(doubling(), { 'k.wgsl': elementwise('y[i] = z;') });
  const { status, stdout, stderr } = kernelscope(['run', path]);
  expect(status).toBe(2);
  expect(stdout + stderr).toMatch(/k\.wgsl:8:10/);
});

test('--set and --tensor change the case', () => {
  const spec = doubling({ tensors: { x: { dtype: 'f32', shape: ['N'], formula: 'i + 1' } } });
  const dump = Buffer.from(Float32Array.of(1, 2, 4).buffer);
  const path = writeCase(spec, { ...DOUBLE, 'x.bin': dump });
  const run = (...flags) =>
    kernelscope(['run', path, '--json', '--set', 'N=3', ...flags], { cwd: dirname(path) });
  expect(run().json).toMatchObject({ verdict: 'pass', rows: [{ count: 3 }] });
  const { json } = run('--tensor', 'x=x.bin');
  expect(json.firstFailure).toMatchObject({ mismatches: 1, maxAbs: 2 });
});

test('several cases give the worst verdict, and each its own result', () => {
  const [right, wrong] = [DOUBLE, TRIPLE].map((files) => writeCase(doubling(), files));
  const missing = join(dirname(right), 'missing.case.yaml');
  const { status, json } = kernelscope(['run', right, wrong, '--json']);
  expect([status, json.verdict]).toEqual([1, 'fail']);
  expect(json.cases).toMatchObject([
    { case: right, verdict: 'pass' },
    { case: wrong, verdict: 'fail' },
  ]);
  expect(kernelscope(['run', right, wrong, missing]).status).toBe(2);
});

test('many cases keep their order and their own verdicts', () => {
  const paths = [DOUBLE, TRIPLE, DOUBLE, DOUBLE, TRIPLE, TRIPLE, DOUBLE].map((files) => [
    writeCase(doubling(), files),
    files === DOUBLE ? 'pass' : 'fail',
  ]);
  const { json } = kernelscope(['run', ...paths.map(([path]) => path), '--json']);
  expect(json.cases.map((entry) => [entry.case, entry.verdict])).toEqual(paths);
});

test.each([
  ['a folder with no case', () => [folderWith({ 'a.txt': '' })], /no \*\.case\.yaml/],
  ['no operand', () => [], /./],
  ['an unknown flag', () => [INPUT, OUTPUT, '--fast'], /--fast/],
  ['one capture of two', () => [INPUT], /ple_out\.bin/],
])('%s is an error, in JSON too', (_, operands, message) => {
  const { status, json } = kernelscope(['run', ...operands(), '--json']);
  expect([status, json.verdict]).toEqual([2, 'error']);
  expect(json.findings[0].message).toMatch(message);
});

test.each([
  ['ple_in.bin', 1000, 391192],
  ['ple_in.bin', 391191, 391192],
  ['ple_out.bin', 129224, 129228],
  ['ple_out.bin', 5, 12],
])('%s cut to %i bytes is named with both sizes', (name, size, expected) => {
  const files = { 'ple_in.bin': readFileSync(INPUT), 'ple_out.bin': readFileSync(OUTPUT) };
  const cwd = folderWith({ ...files, [name]: files[name].subarray(0, size) });
  const { status, json } = kernelscope(['run', ...Object.keys(files), '--json'], { cwd });
  expect(status).toBe(2);
  expect(json.findings).toMatchObject([{ kind: 'input', file: expect.stringContaining(name) }]);
  expect(json.findings[0].message.replaceAll(',', '')).toMatch(new RegExp(`${expected}.*${size}`));
});

test('captures of different runs are refused with both sizes', () => {
  const { status, json } = kernelscope(['run', INPUT, pleCapture('3-37-3-4-3-2').out, '--json']);
  expect(status).toBe(2);
  expect(json.findings[0].message).toMatch(/ple_out\.bin.*129228.*9532.*same run/);
});

test('a header that promises terabytes is refused', () => {
  const bytes = readFileSync(INPUT);
  bytes.writeInt32LE(2 ** 30, 0);
  const cwd = folderWith({ 'ple_in.bin': bytes });
  const { status, json } = kernelscope(['run', 'ple_in.bin', OUTPUT, '--json'], { cwd });
  expect([status, json.findings[0].kind]).toEqual([2, 'input']);
});

test('--check-fixtures needs no device, and says that it checked no numbers', () => {
  const path = writeCase(doubling(), TRIPLE);
  expect(kernelscope(['run', path], NO_DRIVER).status).toBe(2);
  const { status, stdout } = kernelscope(['run', path, '--check-fixtures'], NO_DRIVER);
  expect([status, stdout]).toEqual([0, expect.stringContaining('No numbers were checked')]);
  expect(kernelscope(['run', writeCase(doubling()), '--check-fixtures']).status).toBe(2);
});

test('doctor lists both software adapters with their limits', () => {
  const { status, json } = kernelscope(['doctor', '--json']);
  expect(status).toBe(0);
  expect(json.adapters.filter(({ software }) => software)).toMatchObject([
    { id: 'lavapipe', limits: { maxStorageBufferBindingSize: 2 ** 27 } },
    { id: 'swiftshader', subgroupSizes: [4, 4] },
  ]);
});

/** Gives a function that waits for a line of output. */
function watching(path) {
  const child = spawn(process.execPath, [entryPath('cli'), 'run', path, '--watch']);
  onTestFinished(() => child.kill());
  const output = new PassThrough();
  for (const stream of [child.stdout, child.stderr]) stream.pipe(output);
  const lines = createInterface(output)[Symbol.asyncIterator]();
  return async (pattern) => {
    for (;;) {
      const { value, done } = await lines.next();
      if (done || pattern.test(value)) return value;
    }
  };
}

test('--watch reruns after a save, a save by rename, and an error', async () => {
  const path = writeCase(doubling(), DOUBLE);
  const kernel = join(dirname(path), 'k.wgsl');
  const until = watching(path);
  expect(await until(/PASS/)).toBeDefined();
  writeFileSync(kernel, TRIPLE['k.wgsl']);
  expect(await until(/FAIL/)).toBeDefined();
  writeFileSync(`${kernel}~`, elementwise('y[i] = z;'));
  renameSync(`${kernel}~`, kernel);
  expect(await until(/k\.wgsl:8:10/)).toBeDefined();
  writeFileSync(kernel, DOUBLE['k.wgsl']);
  expect(await until(/PASS/)).toBeDefined();
});

test('--watch follows an include whose folder is made anew', async () => {
  const path = writeCase(doubling(), {
    'k.wgsl': `#include "made/factor.wgsl"\n${elementwise('y[i] = F * x[i];')}`,
  });
  const folder = join(dirname(path), 'made');
  function generate(factor) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'factor.wgsl'), `const F = ${factor};`);
  }
  const until = watching(path);
  await until(/Watching/);
  generate(2);
  expect(await until(/PASS/)).toBeDefined();
  for (const remove of [
    () => renameSync(folder, `${folder}.old`),
    () => rmSync(folder, { recursive: true }),
  ]) {
    remove();
    generate(2);
    expect(await until(/PASS/)).toBeDefined();
    generate(3);
    expect(await until(/FAIL/)).toBeDefined();
  }
});

test('--watch follows a tensor that lies in a folder of dumps', async () => {
  const multiples = (factor) => npy(Array.from({ length: 100 }, (_, at) => factor * (at + 1)));
  const stage = { expect: { y: { ref: 'dumps#y' } } };
  const path = writeCase(doubling({ stage }), { ...DOUBLE, 'dumps/y.npy': multiples(2) });
  const until = watching(path);
  expect(await until(/PASS|ERROR/)).toContain('PASS');
  await until(/Watching 3 files/);
  writeFileSync(join(dirname(path), 'dumps/y.npy'), multiples(3));
  expect(await until(/FAIL/)).toBeDefined();
});

test('a folder gives the cases of linked folders, each once', () => {
  const [passing, failing] = [DOUBLE, TRIPLE].map((files) => dirname(writeCase(doubling(), files)));
  symlinkSync(failing, join(passing, 'linked'), 'junction');
  symlinkSync(failing, join(passing, 'twice'), 'junction');
  symlinkSync(passing, join(failing, 'back'), 'junction');
  const { status, json } = kernelscope(['run', passing, '--json']);
  expect([status, json.cases.length]).toEqual([1, 2]);
});
