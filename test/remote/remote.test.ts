import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createEngine } from '../../src/main/engine';
import { EngineContext } from '../../src/main/engine/context';
import { entryPath } from '../../src/main/engine/installation';
import { withRouting } from '../../src/main/engine/remote/routing';
import { npyFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { DOUBLE, doubling, elementwise, shipped, writeCase } from '../run/cases';
import { startBox } from './ssh-box';

let box;
beforeAll(async () => {
  box = await startBox();
  vi.stubEnv('PATH', box.env.PATH);
});
afterEach(() => box.install());
afterAll(() => box.stop());

const PATIENT = { timeout: 30_000 };
const adapter = { host: 'box' };

/** Not the blocking kind, since the relay lives in this process. */
const remotely = (args, host = 'box') =>
  new Promise((resolve) => {
    const words = [entryPath('cli'), ...args, '--json', `--remote=${host}`];
    execFile(process.execPath, words, { maxBuffer: 1e8 }, (error, stdout) =>
      resolve({ status: error?.code ?? 0, json: JSON.parse(stdout) }),
    );
  });

function windowEngine() {
  const context = new EngineContext();
  onTestFinished(() => context.close());
  return withRouting(context, createEngine(context));
}

test('a case runs there with its includes, modules and dumps, and leaves nothing behind', async () => {
  const spec = doubling({
    tensors: { x: 'dumps/x.npy' },
    stage: { include: ['lib'], expect: { y: { ref: { module: 'host/m.ts#doubled' } } } },
  });
  const path = writeCase(spec, {
    'k.wgsl': `#include "twice.wgsl"\n${elementwise('y[i] = twice(x[i]);')}`,
    'lib/twice.wgsl': 'fn twice(x: f32) -> f32 { return 2 * x; }',
    'dumps/x.npy': npyFile('<f4', [100], Float32Array.from(Array(100).keys())),
    'host/m.ts': `import { two } from './two';
      export function doubled({ x }) {
        if (!import.meta.url.includes('/files/')) throw new Error('It ran here.');
        return x.data.map((value) => two * value);
      }`,
    'host/two.ts': 'export const two = 2;',
  });
  expect(await remotely(['run', path])).toMatchObject({ status: 0, json: { verdict: 'pass' } });
  await vi.waitFor(() => expect(box.mirrors()).toEqual([]), PATIENT);
});

test('an error names the file of this machine', async () => {
  const path = writeCase(doubling(), { 'k.wgsl': elementwise('y[i] = z;') });
  const { status, json } = await remotely(['run', path]);
  expect(status).toBe(2);
  expect(json.findings).toMatchObject([{ file: join(dirname(path), 'k.wgsl'), line: 8 }]);
});

test('captures find their shipped case, and doctor lists the far adapters', async () => {
  const captures = ['in', 'out'].map((side) => shipped(`fixtures/ple/ple_${side}.bin`));
  expect((await remotely(['run', ...captures])).json.rows).toHaveLength(84);
  expect((await remotely(['doctor'])).json.adapters).toContainEqual(
    expect.objectContaining({ id: 'lavapipe' }),
  );
});

test('a large dump that lies there stays there, and only rows and a report travel', async () => {
  const count = 6 << 20;
  const dump = (last) => npyFile('<f4', [count], new Float32Array(count).fill(1).fill(last, -1));
  const folder = folderWith({ 'got.npy': dump(2), 'ref.npy': dump(1) });
  const [got, ref, html] = ['got.npy', 'ref.npy', 'r.html'].map((name) => join(folder, name));
  Object.assign(box.traffic, { sent: 0, received: 0 });
  const { status, json } = await remotely(['diff', got, ref, '--html', html]);
  expect([status, json.firstFailure.mismatches]).toEqual([1, 1]);
  expect(readFileSync(html, 'utf8')).toContain('<svg');
  expect(box.traffic.sent + box.traffic.received).toBeLessThan(1 << 20);
});

test('unsaved text, a rewritten dump and a deleted kernel all reach the far engine', async () => {
  const want = (factor) =>
    npyFile(
      '<f4',
      [100],
      Float32Array.from({ length: 100 }, (_, i) => factor * (i + 1)),
    );
  const spec = doubling({ stage: { expect: { y: { ref: 'want.npy' } } } });
  const path = writeCase(spec, { ...DOUBLE, 'want.npy': want(2) });
  const [kernel, dump] = ['k.wgsl', 'want.npy'].map((name) => join(dirname(path), name));
  const engine = windowEngine();
  const run = (texts) => engine.run({ case: path, adapter, texts });

  expect((await run()).outline.textFiles).toEqual([path, kernel]);
  expect(box.mirrors()).toHaveLength(1);
  const { runId, result } = await run({ [kernel]: elementwise('y[i] = 3 * x[i];') });
  expect(result.verdict).toBe('fail');
  const { worst } = await engine.rowDetail({ runId, row: 0 });
  expect(worst[0]).toMatchObject({ got: { value: 300 }, ref: { value: 200 } });
  expect((await run()).result.verdict).toBe('pass');
  writeFileSync(dump, want(3));
  expect((await run()).result.verdict).toBe('fail');
  rmSync(kernel);
  expect((await run()).result.findings[0].message).toMatch(/no file k\.wgsl/);
});

test('a link that drops in the middle of a run is an error, and the next run connects again', async () => {
  const path = writeCase(doubling(), DOUBLE);
  const engine = windowEngine();
  const request = { case: path, adapter: { ...adapter, name: 'swiftshader' }, timeoutSeconds: 999 };
  expect((await engine.run(request)).result.verdict).toBe('pass');
  const endless = elementwise('while (x[i] > 0) { y[i] += 1; }');
  const running = engine.run({ ...request, texts: { [join(dirname(path), 'k.wgsl')]: endless } });
  setTimeout(box.cut, 1000);
  await expect(running).rejects.toThrow(/link to box ended/);
  await vi.waitFor(() => expect(box.mirrors()).toEqual([]), PATIENT);
  expect((await engine.run(request)).result.verdict).toBe('pass');
});

test('KERNELSCOPE_REMOTE_COMMAND names a program that is not on the far PATH', async () => {
  box.uninstall();
  vi.stubEnv('KERNELSCOPE_REMOTE_COMMAND', `"${process.execPath}" "${entryPath('cli')}"`);
  onTestFinished(() => vi.stubEnv('KERNELSCOPE_REMOTE_COMMAND', undefined));
  expect((await remotely(['run', writeCase(doubling(), DOUBLE)])).status).toBe(0);
});

test('another version there is refused with both numbers', async () => {
  const manifest = JSON.parse(readFileSync(shipped('package.json'), 'utf8'));
  const other = folderWith({ 'package.json': JSON.stringify({ ...manifest, version: '9.9.9' }) });
  cpSync(shipped('out/main'), join(other, 'out/main'), { recursive: true });
  symlinkSync(shipped('node_modules'), join(other, 'node_modules'));
  box.install(other);
  const { status, json } = await remotely(['run', writeCase(doubling(), DOUBLE)]);
  expect(status).toBe(2);
  expect(json.findings[0].message).toContain(`9.9.9, and this machine has ${manifest.version}`);
});

test.each([
  ['a machine without the program', 'box', /kernelscope.*not found/],
  ['a host that cannot be reached', 'elsewhere', /link to elsewhere ended/],
  ['a host that reads as a flag', '-oProxyCommand=false', /a host such as/],
])('%s is a clear error', async (_, host, message) => {
  box.uninstall();
  const { status, json } = await remotely(['run', writeCase(doubling(), DOUBLE)], host);
  expect([status, json.findings[0].message]).toEqual([2, expect.stringMatching(message)]);
});

test('a call does not inherit the failure of an earlier attempt to connect', async () => {
  const once = join(folderWith({}), 'once');
  vi.stubEnv('KERNELSCOPE_REMOTE_COMMAND', `mkdir "${once}" && exit 127; kernelscope`);
  onTestFinished(() => vi.stubEnv('KERNELSCOPE_REMOTE_COMMAND', undefined));
  const engine = windowEngine();
  const request = { case: writeCase(doubling(), DOUBLE), adapter };
  const [first, second] = await Promise.allSettled([engine.run(request), engine.run(request)]);
  expect(first.reason.message).toContain('exit code 127');
  expect(second.value.result.verdict).toBe('pass');
});
