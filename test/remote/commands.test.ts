import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entryPath } from '../../src/main/engine/installation';
import { LocalNames } from '../../src/main/engine/remote/local-names';
import { npyFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { doubling, elementwise, kernelscope, writeCase } from '../run/cases';
import { startBox } from './ssh-box';

const VALUES = Float32Array.from({ length: 100 }, (_, index) => index + 1);
const QUICK = ['--seconds', '0.05'];

let box, farDump;
beforeAll(async () => {
  box = await startBox();
  farDump = box.put('x.npy', npyFile('<f4', [100], VALUES));
});
afterAll(() => box.stop());

/** A folder whose case reads a dump that only the other machine has, so that none of it can run here. */
function project(factor = 2, spec = {}) {
  const stage = { include: ['lib'], ...spec.stage };
  const path = writeCase(doubling({ tensors: { x: farDump }, ...spec, stage }), {
    'k.wgsl': `#include "outer.wgsl"\n${elementwise('y[i] = scaled(x[i]);')}`,
    'lib/outer.wgsl': '#include "scaled.wgsl"',
    // Found beside the kernel, and not beside the file that includes it.
    'scaled.wgsl': `fn scaled(x: f32) -> f32 { return ${factor} * x; }`,
    'other.wgsl': elementwise('y[i] = x[i] + x[i];'),
  });
  const cwd = dirname(path);
  return { cwd, at: (name) => join(cwd, name), there: (...words) => there(words, cwd) };
}

const there = (words, cwd) =>
  new Promise((resolve) => {
    const all = [entryPath('cli'), ...words, '--json', '--remote', 'box'];
    execFile(
      process.execPath,
      all,
      { cwd, env: { ...process.env, ...box.env } },
      (error, stdout) => {
        const isClean = !stdout.includes('/files/');
        resolve({ status: isClean ? (error?.code ?? 0) : stdout, ...JSON.parse(stdout) });
      },
    );
  });

const CASE = 'test.case.yaml';

test('the dump is out of reach from here', () => {
  expect(kernelscope(['run', CASE], { cwd: project().cwd }).status).toBe(2);
});

test('bench times two kernels, and keeps its baseline here', async () => {
  const { there, at } = project();
  const words = ['--against', 'other.wgsl', '--save-baseline', 'b.json', ...QUICK];
  const result = await there('bench', CASE, ...words);
  expect(result).toMatchObject({ status: 0, stages: [{ stage: 'double', bytes: 800 }] });
  expect(result.against.ratios).toHaveLength(1);
  expect(JSON.parse(readFileSync(at('b.json'), 'utf8')).version).toBe(1);
});

test('tune writes its winner into the case here', async () => {
  const { there, at } = project('FACTOR', { stage: { defines: { FACTOR: 3 } } });
  const before = readFileSync(at(CASE), 'utf8');
  const result = await there('tune', CASE, '--over', 'FACTOR=3,2', '--write', ...QUICK);
  expect(result).toMatchObject({ status: 0, written: true });
  expect(readFileSync(at(CASE), 'utf8')).toBe(before.replace('FACTOR: 3', 'FACTOR: 2'));
});

test('mutate and limits name the lines of this machine', async () => {
  const { there, at } = project();
  const words = ['--only', 'scaled.wgsl', '--junit', 'r.xml'];
  const { status, mutants } = await there('mutate', CASE, ...words);
  expect(status).toBe(0);
  expect(new Set(mutants.map(({ file, status }) => `${file} ${status}`))).toEqual(
    new Set([`${at('scaled.wgsl')} killed`]),
  );
  expect(readFileSync(at('r.xml'), 'utf8')).toContain('scaled.wgsl:1');
  const limits = await there('limits', CASE);
  expect(limits).toMatchObject({ status: 0, rows: [{ tensor: 'y', observed: 0 }] });
  expect(dirname(limits.rows[0].nearest.file)).toBe(dirname(at(CASE)));
});

test('sweep shrinks a failure', async () => {
  const { there } = project(2, { stage: { workgroups: [1] } });
  const result = await there('sweep', CASE, '--over', 'N=60..70');
  expect(result).toMatchObject({ status: 1, smallest: { N: 65 } });
});

test('probe finds the worst element, and shows its values', async () => {
  const { there, at } = project(3);
  const { status, values } = await there('probe', CASE, '--plot', 'i');
  expect(status).toBe(0);
  expect(values).toContainEqual(
    expect.objectContaining({ file: at('k.wgsl'), name: 'y[99]', value: '300' }),
  );
});

test('pins are written here, as a run here would write them', async () => {
  const { there, cwd, at } = project();
  expect((await there('pins', CASE, '--update')).status).toBe(0);
  writeFileSync(at('x.npy'), npyFile('<f4', [100], VALUES));
  writeFileSync(at('here.yaml'), readFileSync(at(CASE), 'utf8').replace(farDump, 'x.npy'));
  expect(kernelscope(['pins', 'here.yaml', '--lock', 'test.pins.yaml'], { cwd }).status).toBe(0);
  writeFileSync(at('scaled.wgsl'), 'fn scaled(x: f32) -> f32 { return x + x; }');
  expect(await there('pins', CASE)).toMatchObject({ status: 1, entries: [{ status: 'changed' }] });
});

test('beside takes HEAD from the repository here', async () => {
  const { there, cwd, at } = project();
  const commit = '-c user.name=test -c user.email=test@example.com commit -m Add';
  for (const words of ['init', 'add .', commit])
    execFileSync('git', words.split(' '), { cwd, stdio: 'pipe' });
  rmSync(at('scaled.wgsl'));
  writeFileSync(at('lib/outer.wgsl'), 'fn scaled(x: f32) -> f32 { return 3 * x; }');
  const result = await there('beside', CASE, '--head');
  expect(result).toMatchObject({ status: 1, a: { verdict: 'fail' }, b: { verdict: 'pass' } });
});

test('info and diff read dumps there, by a layout from here', async () => {
  expect(await there(['info', farDump, '--stats'])).toMatchObject({
    status: 0,
    file: farDump,
    tensors: [{ shape: [100], stats: { mean: 50.5 } }],
  });
  const cwd = folderWith({
    'x.layout.yaml': 'version: 1\ntensors: { x: { dtype: f32, shape: [100] } }',
  });
  const raw = box.put('x.bin', VALUES);
  const result = await there(['diff', `${raw}#x`, farDump, '--layout', 'x.layout.yaml'], cwd);
  expect(result).toMatchObject({ status: 0, rows: [{ count: 100 }] });
});

test.each([
  ['/m/files/home/a.wgsl', '/home/a.wgsl'],
  ['/m/files/home/a.wgsl: a // b, 1/../2 and x/', '/home/a.wgsl: a // b, 1/../2 and x/'],
  ['Looked in /m/files/a, /m/files/C:/b.', 'Looked in /a, C:/b.'],
])('%s comes back as %s', (text, expected) => {
  expect(new LocalNames('/m/files').local(text)).toBe(expected);
});
