// Times the edit loop on the PLE block: from a changed kernel's text to its verdict, in the library,
// and from a saved file to the report of `run --watch`.
// usage: node bench/edit.mjs [ADAPTER…] [--full]   --full adds the capture at the real size.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { close, runCase } from '../out/main/library.js';

const EDITS = 9;
const root = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const words = process.argv.slice(2);
const named = words.filter((word) => !word.startsWith('--'));
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
for (const path of ['fixtures/ple', 'shaders'])
  cpSync(root(path), join(folder, path), { recursive: true });
const CASE = join(folder, 'fixtures/ple/ple.case.yaml');

const captures = { small: {} };
if (words.includes('--full')) {
  const script = root('fixtures/ple/make-input.mjs');
  execFileSync(process.execPath, [script, folder, ...'1 2560 4 2 4 3'.split(' ')]);
  captures.full = { in: join(folder, 'ple_in.bin'), out: root('fixtures/ple/ple_out.full.bin') };
}

// Each text is new to every cache, the driver's included. The verdict shows that it took effect.
let serial = Date.now() % 1e6;
const KINDS = {
  'first stage, right': ['project.wgsl', 'y[row] = product;', 'y[row] = product + SERIAL;', 'pass'],
  'gate, right': ['gate.wgsl', 'exp(-root)', 'exp(SERIAL - root)', 'pass'],
  'gate, wrong': ['gate.wgsl', 'exp(-root)', 'exp(SERIAL + root)', 'fail'],
};

function edit([file, right, changed]) {
  const text = readFileSync(root(`shaders/ple/${file}`), 'utf8');
  const path = join(folder, 'shaders/ple', file);
  return [path, text.replace(right, changed.replace('SERIAL', `${serial++}e-20`))];
}

async function timed(expected, run) {
  const start = performance.now();
  const verdict = await run();
  if (verdict !== expected) throw new Error(`Expected ${expected}, found ${verdict}.`);
  return performance.now() - start;
}

async function summary(once) {
  const times = [];
  for (let index = 0; index < EDITS; index++) times.push(await once());
  times.sort((a, b) => a - b);
  return `${times[EDITS >> 1].toFixed(0)} (${times.at(-1).toFixed(0)})`;
}

async function inLibrary(adapter, tensors) {
  const run = async (texts) => (await runCase(CASE, { adapter, tensors, texts })).verdict;
  const row = { 'first run': (await timed('pass', run)).toFixed(0) };
  for (const [name, kind] of Object.entries(KINDS)) {
    row[name] = await summary(() => {
      const [path, text] = edit(kind);
      return timed(kind[3], () => run({ [path]: text }));
    });
  }
  await close();
  return row;
}

async function watching(adapter, tensors) {
  const flags = Object.entries(tensors).flatMap((pair) => ['--tensor', pair.join('=')]);
  const command = [root('out/main/cli.js'), 'run', CASE, '--watch', '--adapter', adapter, ...flags];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'ignore'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function verdict() {
    for (;;) {
      const { value, done } = await lines.next();
      const [, word] = /^\S (PASS|FAIL|ERROR)/.exec(value) ?? [];
      if (done || word) return word?.toLowerCase();
    }
  }
  const row = { 'first run': (await timed('pass', verdict)).toFixed(0) };
  for (const [name, kind] of Object.entries(KINDS)) {
    row[name] = await summary(async () => {
      await sleep(300);
      const [path, text] = edit(kind);
      return timed(kind[3], () => (writeFileSync(path, text), verdict()));
    });
  }
  child.kill();
  cpSync(root('shaders'), join(folder, 'shaders'), { recursive: true });
  return row;
}

const table = {};
for (const adapter of named.length > 0 ? named : ['lavapipe', 'swiftshader']) {
  for (const [size, tensors] of Object.entries(captures)) {
    table[`${adapter}, ${size}, library`] = await inLibrary(adapter, tensors);
    table[`${adapter}, ${size}, --watch`] = await watching(adapter, tensors);
  }
}
console.log(`Milliseconds: the median of ${EDITS} edits, and the slowest in brackets.`);
console.table(table);
rmSync(folder, { recursive: true });
