import { readFileSync, utimesSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Runners } from '../../src/main/engine/gpu/runners';
import { runCase } from '../../src/main/engine/run/run-case';
import { context, DOUBLE, doubling, elementwise, runPath, writeCase } from './cases';

// lavapipe ends any loop after 65,535 rounds, so only SwiftShader can hang on one.
const adapter = { name: 'swiftshader' };
const ENDLESS = elementwise('var sum = 0.0; while (x[i] > 0) { sum += 1; y[i] = sum; }');

function editable() {
  const path = writeCase(doubling(), DOUBLE);
  const kernel = join(dirname(path), 'k.wgsl');
  const runText = (text, request) =>
    runCase(context, { case: path, adapter, texts: { [kernel]: text }, ...request });
  return { path, kernel, runText };
}

const runnerOf = () =>
  context.service(Runners).use(adapter, new AbortController().signal, async (runner) => runner);

async function expectRecovery(runText) {
  const { result } = await runText(DOUBLE['k.wgsl'], { fresh: true });
  expect(result.verdict).toBe('pass');
}

test('unsaved text is run in place of the file, which stays as it is', async () => {
  const { kernel, runText, path } = editable();
  expect((await runText(elementwise('y[i] = 3 * x[i];'))).result.verdict).toBe('fail');
  expect(readFileSync(kernel, 'utf8')).toBe(DOUBLE['k.wgsl']);
  expect((await runPath(path, { adapter })).verdict).toBe('pass');
});

test('an endless shader is stopped at the timeout, and the next run works', async () => {
  const { runText } = editable();
  await expectRecovery(runText);
  const { result } = await runText(ENDLESS, { timeoutSeconds: 3 });
  expect(result).toMatchObject({
    verdict: 'error',
    findings: [{ kind: 'timeout', stage: 'double' }],
  });
  await expectRecovery(runText);
});

test('Stop ends an endless shader', async () => {
  const { runText } = editable();
  const running = runText(ENDLESS, { lane: 'edit', timeoutSeconds: 999 });
  await sleep(1000);
  context.lanes.stop('edit');
  expect(await running).toMatchObject({ interrupted: 'stopped', result: { verdict: 'error' } });
  await expectRecovery(runText);
});

test('a newer edit supersedes an endless run', async () => {
  const { runText } = editable();
  const older = runText(ENDLESS, { lane: 'edit', timeoutSeconds: 999 });
  await sleep(1000);
  const newer = runText(elementwise('y[i] = x[i] + x[i];'), { lane: 'edit' });
  expect(await older).toMatchObject({ interrupted: 'superseded', result: { verdict: 'error' } });
  expect((await newer).result.verdict).toBe('pass');
});

test('a runner that is killed gives an error, and is replaced', async () => {
  const { runText } = editable();
  const { child } = await runnerOf();
  const running = runText(ENDLESS, { timeoutSeconds: 999 });
  await sleep(1000);
  process.kill(child.pid, 'SIGKILL');
  expect((await running).result).toMatchObject({
    verdict: 'error',
    findings: [{ kind: 'device' }],
  });
  await expectRecovery(runText);
});

test('the device stays warm over edits and compile errors', async () => {
  const { runText } = editable();
  const before = await runnerOf();
  for (const body of ['y[i] = x[i];', 'y[i] = ;', 'y[i] = 2 * x[i] + 0;'])
    await runText(elementwise(body));
  expect(await runnerOf()).toBe(before);
});

test('a dump that is rewritten with the same size and time is read again', async () => {
  const dump = (factor) =>
    Buffer.from(Float32Array.from({ length: 100 }, (_, i) => factor * (i + 1)).buffer);
  const spec = doubling({ stage: { expect: { y: { ref: { from: 'y.bin', dtype: 'f32' } } } } });
  const path = writeCase(spec, { ...DOUBLE, 'y.bin': dump(2) });
  const file = join(dirname(path), 'y.bin');
  expect((await runPath(path)).verdict).toBe('pass');
  const { atime, mtime } = statSync(file);
  writeFileSync(file, dump(3));
  utimesSync(file, atime, mtime);
  expect((await runPath(path)).verdict).toBe('fail');
});
