// Edits a kernel again and again, and reports the memory of the engine, the runner and the device.
// usage: node bench/soak.mjs [--edits 2000] [--adapter NAME] [--json]
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { close, runCase } from '../out/main/library.js';

const STRETCHES = 4;
const MB = 2 ** 20;
const { values: flags } = parseArgs({
  options: {
    edits: { type: 'string', default: '2000' },
    adapter: { type: 'string' },
    json: { type: 'boolean' },
  },
});
const edits = Number(flags.edits);

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-soak-'));
const [CASE, KERNEL, LOG] = ['soak.case.yaml', 'k.wgsl', 'log'].map((name) => join(folder, name));
process.env.CENSUS_LOG = LOG;
process.env.NODE_OPTIONS = `--import ${new URL('support/device-census.mjs', import.meta.url)}`;

// A tensor is 1 MB, so a leak of one output would add that much at each edit.
writeFileSync(
  CASE,
  `version: 1
params: { N: ${MB / 4} }
tensors:
  x: { shape: [N], formula: i + 1 }
  y: { shape: [N] }
stages:
  - name: double
    shader: k.wgsl
    workgroups: [N / 64]
    expect:
      y: { ref: { formula: 2 * (i + 1) } }
`,
);

// Each text is new to every cache, the driver's included.
const serial = Date.now() % 1e6;
// What the engine keeps of a text grows with its length, so it has that of a real kernel.
const HELPERS = Array.from(
  { length: 60 },
  (_, at) => `fn helper${at}(v: f32) -> f32 { return fma(v, v, ${at}) / (1 + abs(v)); }`,
).join('\n');
const kernel = (factor, edit) => `${HELPERS}
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  y[id.x] = ${factor} * x[id.x] + ${serial + edit}e-30;
}`;

async function runEdit(edit) {
  const expected = { 3: 'fail', 7: 'error' }[edit % 10] ?? 'pass';
  const texts = { [KERNEL]: kernel({ pass: 2, fail: 3, error: 'z' }[expected], edit) };
  const result = await runCase(CASE, { adapter: flags.adapter, texts, sanitize: edit % 10 === 0 });
  if (result.verdict !== expected)
    throw new Error(`Edit ${edit}: expected ${expected}, found ${JSON.stringify(result)}`);
  return result;
}

/** The whole card's figure, since a container hides which process holds what. */
function watchNvidiaCard(samples) {
  const query = ['--query-gpu=memory.used', '--format=csv,noheader,nounits', '--loop-ms=200'];
  const child = spawn('nvidia-smi', ['--id=0', ...query], { stdio: ['ignore', 'pipe', 'inherit'] });
  child.on('error', ({ message }) => console.error(`No figure for the card: ${message}`));
  createInterface(child.stdout).on('line', (line) =>
    samples.push({ atMs: Date.now(), 'Card MB': Number(line) }),
  );
  return child;
}

const samples = [];
const { adapter } = await runEdit(0);
const card = /nvidia/i.test(adapter.name + adapter.driver) ? watchNvidiaCard(samples) : undefined;
const ends = [{ edit: 0, atMs: Date.now() }];
try {
  for (let edit = 1; edit <= edits; edit++) {
    await runEdit(edit);
    const { rss, heapUsed } = process.memoryUsage();
    samples.push({ atMs: Date.now(), 'Engine MB': rss / MB, 'Engine heap MB': heapUsed / MB });
    if (edit >= (edits * ends.length) / STRETCHES) ends.push({ edit, atMs: Date.now() });
  }
} finally {
  card?.kill();
  await close();
}

const census = readFileSync(LOG, 'utf8').trim().split('\n').map(JSON.parse);
rmSync(folder, { recursive: true });
// A runner that was started again would hide its growth.
const working = census.filter(({ atMs }) => atMs > ends[0].atMs);
const runners = new Set(working.map(({ pid }) => pid)).size;
if (runners !== 1) throw new Error(`Expected one runner throughout, found ${runners}.`);
for (const { atMs, rss, buffers, bufferBytes, pipelines, modules } of working) {
  samples.push({
    atMs,
    'Runner MB': rss / MB,
    Buffers: buffers,
    'Buffers MB': bufferBytes / MB,
    Pipelines: pipelines,
    'Shader modules': modules,
  });
}

/** For each figure, its lowest and highest value in each stretch of edits. */
const ranges = {};
for (const { atMs, ...figures } of samples) {
  const stretch = ends.findIndex((end) => atMs <= end.atMs) - 1;
  if (stretch < 0) continue;
  for (const [name, value] of Object.entries(figures)) {
    const [low, high] = (ranges[name] ??= [])[stretch] ?? [value, value];
    ranges[name][stretch] = [Math.min(low, value), Math.max(high, value)].map(Math.round);
  }
}

const seconds = (ends.at(-1).atMs - ends[0].atMs) / 1000;
if (flags.json) console.log(JSON.stringify({ adapter, edits, seconds, ranges }));
else {
  console.log(`${edits} edits in ${seconds.toFixed(0)} s on ${adapter.name}: lowest to highest.`);
  const columns = (stretches) =>
    Object.fromEntries(
      stretches.map((range, at) => [`To edit ${ends[at + 1].edit}`, range.join(' to ')]),
    );
  console.table(
    Object.fromEntries(Object.entries(ranges).map(([name, all]) => [name, columns(all)])),
  );
}
