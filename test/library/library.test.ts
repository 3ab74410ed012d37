import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  assertPass,
  benchCase,
  close,
  compare,
  diff,
  openTensor,
  runCase,
} from '../../src/main/library';
import { DATA } from '../formats/files';
import { DOUBLE, doubling, elementwise, kernelscope, shipped, writeCase } from '../run/cases';

afterAll(close);

const ARCHIVE = join(DATA, 'samples/stored.npz');

test('a tensor of a container is opened, and read in part', async () => {
  const ids = await openTensor(`${ARCHIVE}#ids`);
  expect(ids).toMatchObject({ name: 'ids', dtype: 'i32', shape: [6] });
  const stored = new Int32Array((await ids.bytes()).slice().buffer);
  await close();
  expect([...(await ids.values(2, 3))]).toEqual([...stored.subarray(2, 5)]);
  await expect(openTensor(`${ARCHIVE}#idz`)).rejects.toThrow(/"ids"/);
});

test('arrays in memory are held to the rules of diff', async () => {
  const ref = Float32Array.of(1, 2, 3, 4);
  const verdictOf = async (got, limits) => (await compare(got, ref, limits)).verdict;
  expect(await verdictOf(Float64Array.of(1, 2, 3, 4))).toBe('pass');
  expect(await verdictOf(Float32Array.of(1, 2, 3, 4.01))).toBe('fail');
  expect(await verdictOf(Float32Array.of(1, 2, 3, 4.01), { atol: 0.02 })).toBe('pass');
  expect(await verdictOf(Float32Array.of(1, 2, 3, NaN), { atol: 0.02 })).toBe('fail');
  expect(await verdictOf(Float32Array.of(1, 2, 3))).toBe('fail');
  expect(
    await verdictOf({ dtype: 'f16', data: Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400) }),
  ).toBe('pass');
  expect(await verdictOf({ shape: [5], data: ref.slice() })).toBe('error');
  expect(await verdictOf([1, 2, 3, 4])).toBe('error');
  await expect(verdictOf(ref.slice(), { exakt: true })).rejects.toThrow(/"exact"/);
  await expect(verdictOf(ref.slice(), { precision: 'f8' })).rejects.toThrow(/precision/);
});

test('an array, a view of it or a file is never checked against itself', async () => {
  const values = Float32Array.of(1, 2, 3, 4);
  const file = `${ARCHIVE}#ids`;
  for (const [got, ref] of [
    [values, values],
    [values.subarray(0), { data: values }],
    [file, await openTensor(file)],
  ]) {
    expect((await compare(got, ref)).firstFailure.verdict).toBe('vacuous');
  }
});

test('diff and runCase give what the command line prints', async () => {
  const other = join(DATA, 'samples/plain.npy');
  expect((await diff(ARCHIVE, other)).rows).toEqual(
    kernelscope(['diff', ARCHIVE, other, '--json']).json.rows,
  );
  const path = writeCase(doubling(), { 'k.wgsl': elementwise('y[i] = 3 * x[i];') });
  const result = await runCase(path, { set: { N: 7 } });
  expect(result.rows).toEqual(kernelscope(['run', path, '--set', 'N=7', '--json']).json.rows);
  expect(() => assertPass(result)).toThrow(/First failure: y/);
  assertPass(await runCase(path, { texts: { [join(path, '../k.wgsl')]: DOUBLE['k.wgsl'] } }));
});

test('a text that the case never reads is an error', async () => {
  const rivals = { tripled: { stages: { double: { shader: 'rival.wgsl' } } } };
  const path = writeCase(doubling(), DOUBLE);
  const texts = { [join(path, '../kk.wgsl')]: DOUBLE['k.wgsl'] };
  for (const call of [runCase, benchCase]) {
    expect(await call(path, { texts })).toMatchObject({
      verdict: 'error',
      findings: [{ message: expect.stringMatching(/kk\.wgsl.*never reads.*k\.wgsl/) }],
    });
  }
  const withRival = writeCase(doubling({ rivals }), DOUBLE);
  const tripled = { [join(withRival, '../rival.wgsl')]: elementwise('y[i] = 3 * x[i];') };
  assertPass(await runCase(withRival, { texts: tripled }));
});

test('a program that imports the package ends by itself', () => {
  const program = `import { runCase } from 'kernelscope';
    console.log((await runCase('fixtures/ple/ple.case.yaml')).verdict);`;
  const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', program], {
    cwd: shipped('.'),
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect([status, stdout]).toEqual([0, 'pass\n']);
});
