// Times the command line and the library on a small and a large input each, and shows how a run's
// time grows with stages and steps. The window and the other features have scripts of their own.
// usage: node bench/product.mjs [ADAPTER]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { close, compare, diff, openTensor, runCase } from '../out/main/library.js';

const RUNS = 3;
const SIZES = { small: 1 << 10, large: 1 << 23 };
const [adapter = 'lavapipe'] = process.argv.slice(2);
const CLI = fileURLToPath(new URL('../out/main/cli.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
const write = (name, contents) => (writeFileSync(join(folder, name), contents), join(folder, name));

const kernel = (step) => `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&y)) { y[id.x] = x[id.x] ${step}; }
}`;
const KERNEL = write('k.wgsl', kernel('+ 1'));

function npy(name, values) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${values.length / 256}, 256), }`;
  const head = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
  return write(name, Buffer.concat([head, Buffer.from(values.buffer)]));
}

const writeCase = (name, spec) =>
  write(`${name}.case.yaml`, JSON.stringify({ version: 1, params: { IDLE: 0 }, ...spec }));

const stage = (name, x, y, count, ref) => ({
  name,
  shader: 'k.wgsl',
  bind: { x, y },
  workgroups: [`${count / 256} + IDLE`],
  expect: { [y]: { ref } },
});

async function median(job) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await job(run);
    times.push(performance.now() - start);
  }
  return Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
}

const command = (exitCode, ...words) =>
  median(() => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, ...words], { maxBuffer: 1e9 });
    if (status !== exitCode) throw new Error(`${words.join(' ')} gave ${status}\n${stderr}`);
  });

const call = (verdict, job) =>
  median(async (run) => {
    const result = await job(run);
    if (result.verdict !== verdict) throw new Error(JSON.stringify(result.findings));
  });

let serial = 0;
const edited = (step) => ({ [KERNEL]: kernel(`${step} + ${++serial}e-30`) });

async function features(count) {
  const x = Float32Array.from({ length: count }, (_, i) => Math.sin(i) + 2);
  const y = x.map((value) => value + 1);
  const [want, same, scaled] = [y, y, y.map((value) => 2 * value)].map((values, at) =>
    npy(`${at}.npy`, values),
  );
  const path = writeCase('one', {
    tensors: { x: npy('x.npy', x), y: { shape: [count / 256, 256] } },
    stages: [stage('add', 'x', 'y', count, want)],
  });
  const run = (...flags) => command(0, 'run', path, '--adapter', adapter, ...flags);
  const copy = y.slice();
  const times = {
    'command: start': await command(0, '--version'),
    'command: info --stats': await command(0, 'info', want, '--stats'),
    'command: diff': await command(0, 'diff', same, want),
    'command: diff, with diagnosis': await command(1, 'diff', scaled, want),
    'command: diff --html, with its map': await command(
      1,
      'diff',
      scaled,
      want,
      '--html',
      `${want}.html`,
    ),
    'command: run': await run(),
    'command: run --sanitize': await run('--sanitize'),
    'library: open and read': await median(async () => (await openTensor(want)).values()),
    'library: compare arrays': await call('pass', () => compare(copy, y)),
    'library: diff': await call('pass', () => diff(same, want)),
    'library: diff, with diagnosis': await call('fail', () => diff(scaled, want)),
    'library: edit to pass': await call('pass', () =>
      runCase(path, { adapter, texts: edited('+ 1') }),
    ),
    // An idle workgroup more makes a new launch: poison, run, readback and compare, but no compiling.
    'library: launch to pass': await call('pass', () =>
      runCase(path, { adapter, set: { IDLE: ++serial } }),
    ),
    'library: edit to diagnosis': await call('fail', () =>
      runCase(path, { adapter, texts: edited('* 2') }),
    ),
    'library: edit to sanitized': await call('pass', () =>
      runCase(path, { adapter, texts: edited('+ 1'), sanitize: true }),
    ),
  };
  await close();
  return times;
}

const COUNT = 4096;
const chain = (stages) => ({
  tensors: Object.fromEntries(
    Array.from({ length: stages + 1 }, (_, at) => [
      `t${at}`,
      { shape: [COUNT], ...(at === 0 && { formula: 'i' }) },
    ]),
  ),
  stages: Array.from({ length: stages }, (_, at) =>
    stage(`s${at}`, `t${at}`, `t${at + 1}`, COUNT, { formula: `i + ${at + 1}` }),
  ),
});
const stepped = (steps) => ({
  steps,
  tensors: { x: { shape: [COUNT], formula: 'i + step' }, y: { shape: [COUNT] } },
  stages: [stage('add', 'x', 'y', COUNT, { formula: 'i + step + 1' })],
});

async function growth(spec) {
  const path = writeCase('long', spec);
  return {
    command: await command(0, 'run', path, '--adapter', adapter),
    'edit to pass': await call('pass', () => runCase(path, { adapter, texts: edited('+ 1') })),
    'edit to diagnosis': await call('fail', () => runCase(path, { adapter, texts: edited('* 2') })),
  };
}

const table = {};
for (const [size, count] of Object.entries(SIZES)) {
  for (const [name, time] of Object.entries(await features(count)))
    table[name] = { ...table[name], [`${size}, ${count} f32`]: time };
}
console.log(`Milliseconds on ${adapter}, the median of ${RUNS}.`);
console.table(table);

const long = {};
for (const stages of [50, 200, 800]) long[`${stages} stages`] = await growth(chain(stages));
for (const steps of [16, 64, 256]) long[`${steps} steps`] = await growth(stepped(steps));
console.table(long);
await close();
rmSync(folder, { recursive: true });
