// Times `kernelscope run` with and without --sanitize, as whole processes that compile every shader.
// The large cases have no reference kernel, which would lengthen the plain run and flatter the ratio.
// usage: node bench/sanitizer.mjs [--adapter NAME] [--runs N] [CASE…]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { adapter: { type: 'string' }, runs: { type: 'string', default: '3' } },
});
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const corpus = (path) => here(`../test/corpus/sanitizer/${path}`);
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));

function written(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

let count = 0;
function oneStage(tensors, stage) {
  const output = Object.keys(tensors).at(-1);
  const expect = { corner: { tensor: output, slice: [-1], differs: { fill: 7 } } };
  const spec = { version: 1, tensors, stages: [{ name: 'kernel', ...stage, expect }] };
  return written(`${count++}.case.yaml`, JSON.stringify(spec));
}

const ones = (shape, dtype = 'f32') => ({ dtype, shape, fill: 1 });
const matmul = (size, shader) =>
  oneStage(
    { a: ones([size, size]), b: ones([size, size]), c: { shape: [size, size] } },
    { shader, bind: { dims: { m: size, n: size, k: size } }, workgroups: [size / 8, size / 8] },
  );
const tiled = readFileSync(corpus('matmul/tiled.wgsl'), 'utf8');
const rows = (shape, dtype) => ({ x: ones(shape, dtype), y: { dtype, shape } });
const heads = [1024, 16];

const shaders = (path) => here(`../shaders/${path}`);
const onMatrices = readFileSync(shaders('fp8/tuned/gemm-matrix.wgsl'), 'utf8').replace(
  /#include "(.*)"/g,
  (_, path) => `#include "${shaders(`fp8/tuned/${path}`)}"`,
);
const [SIDE, SUBGROUP] = flags.adapter === 'gpu' ? [16, 32] : [8, 8];
const FORM = { OWN_LINES: 2, OWN_TOKENS: 2, DEPTH: 2, E5M2: 0, RESIDUAL: 0, SWIGLU: 0 };
// Unrolled throughout, and so the slowest to compile.
const matrices = (name, text) =>
  oneStage(
    { blocks: ones([80 * 32 * 34], 'u8'), x: ones([64, 1024]), y: ones([64, 80]) },
    {
      shader: written(name, text),
      defines: { SIDE, SUBGROUP, LINES: 4 * SIDE, TOKENS: 4 * SIDE, ...FORM },
      bind: { dims: { rows: 80, batch: 64, k: 1024 } },
      workgroups: [16 / SIDE, Math.ceil(20 / SIDE)],
    },
  );

const CASES = {
  ple: here('../fixtures/ple/ple.case.yaml'),
  'small softmax': corpus('softmax/softmax.case.yaml'),
  'gelu 4M': oneStage(
    { gate: ones([4096, 1024]), ...rows([4096, 1024]) },
    { shader: corpus('activation/gelu.wgsl'), workgroups: [32768] },
  ),
  'softmax 4M': oneStage(rows([4096, 1024]), {
    shader: corpus('softmax/softmax.wgsl'),
    bind: { width: 1024 },
    workgroups: [4096],
  }),
  'scan 4M': oneStage(rows([4096, 1024], 'u32'), {
    shader: corpus('scan/scan.wgsl'),
    overrides: { WIDTH: 1024 },
    workgroups: [4096],
  }),
  'attention 1024': oneStage(
    { q: ones(heads), k: ones(heads), v: ones(heads), o: { shape: heads } },
    { shader: corpus('attention/attention.wgsl'), workgroups: [1024] },
  ),
  'matmul 512': matmul(512, corpus('matmul/tiled.wgsl')),
  'matmul 1024': matmul(1024, corpus('matmul/tiled.wgsl')),
  'racing matmul 512': matmul(512, written('racing.wgsl', tiled.replace(/.*free again/, ''))),
  'subgroup matrices': matrices('matrices.wgsl', onMatrices),
  'racing subgroup matrices': matrices(
    'racing-matrices.wgsl',
    onMatrices.replace('    workgroupBarrier();\n  }\n', '  }\n'),
  ),
};

function time(path, ...more) {
  const words = [here('../out/main/cli.js'), 'run', path, '--json', '--timeout', '600', ...more];
  if (flags.adapter) words.push('--adapter', flags.adapter);
  const env = { ...process.env, MESA_SHADER_CACHE_DISABLE: 'true', __GL_SHADER_DISK_CACHE: '0' };
  const start = performance.now();
  const { status, stdout } = spawnSync(process.execPath, words, { env, encoding: 'utf8' });
  if (status !== 0 && status !== 1) throw new Error(`${path} did not run:\n${stdout}`);
  return { ms: performance.now() - start, result: JSON.parse(stdout) };
}

const median = (runs) => runs.map(({ ms }) => ms).sort((a, b) => a - b)[runs.length >> 1];
const table = {};
let adapter;
for (const [name, path] of Object.entries(CASES)) {
  if (names.length > 0 && !names.some((part) => name.includes(part))) continue;
  const pairs = Array.from({ length: Number(flags.runs) }, () => [
    time(path),
    time(path, '--sanitize'),
  ]);
  const [plain, sanitized] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const { result } = pairs[0][1];
  adapter = result.adapter.name;
  table[name] = {
    'plain, ms': Math.round(plain),
    'sanitized, ms': Math.round(sanitized),
    ratio: Number((sanitized / plain).toFixed(1)),
    findings: [...new Set(result.findings.map(({ kind }) => kind))].join(', '),
  };
}
console.log(`${adapter} on ${cpus().length} × ${cpus()[0].model}, median of ${flags.runs}`);
console.table(table);
rmSync(folder, { recursive: true });
