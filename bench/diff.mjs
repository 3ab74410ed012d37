// Times `kernelscope diff` beside NumPy, as whole processes, on pairs of 64M elements.
// usage: [RUNS=5] node bench/diff.mjs [DIR] [NAME…]   DIR keeps the 14 GB of inputs between runs.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUNS = Number(process.env.RUNS ?? 5);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [kept, ...names] = process.argv.slice(2);
const folder = kept ?? mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
const file = (name) => join(folder, name);

function run([command, ...words], exitCode = 0) {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, words, { encoding: 'utf8', maxBuffer: 1e8 });
  if (status !== exitCode) throw new Error(`${words.join(' ')} gave ${status}\n${stderr}`);
  return { ms: performance.now() - start, stderr };
}

const REPORT_MEMORY = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;
const INFLATE = `import sys, zipfile
for path in sys.argv[1:]:
    member = zipfile.ZipFile(path).open('x.npy')
    while member.read(1 << 20): pass`;

const diff = (got, ref, ...flags) => [
  process.execPath,
  here('../out/main/cli.js'),
  'diff',
  file(got),
  file(ref),
  ...flags,
];
const variant = (suffix, ...flags) => diff(`got${suffix}`, `ref${suffix}`, ...flags);
const peer = (mode) => ['python3', here('diff-peers.py'), mode, file('got.npy'), file('ref.npy')];
const blocks = (dtype) =>
  variant(`.${dtype}`, '--raw', dtype, '--shape', '8192,8192', '--no-causes');

const CONTENDERS = {
  'NumPy by hand': [peer('by-hand')],
  assert_allclose: [peer('allclose')],
  f32: [variant('.npy')],
  'f32, --rtol and --atol': [variant('.npy', '--rtol', '1e-4', '--atol', '1e-5')],
  flat: [variant('-flat.npy')],
  '256 tensors': [variant('-layers.npz')],
  'an added mask': [variant('-masked.npy')],
  f16: [variant('-f16.npy')],
  bf16: [variant('-bf16.npy')],
  'Fortran order': [variant('-fortran.npy')],
  'Fortran against C order': [diff('got-fortran.npy', 'ref.npy')],
  q8_0: [blocks('q8_0'), 1],
  q4_k: [blocks('q4_k'), 1],
  failing: [diff('got-noisy.npy', 'ref.npy', '--no-causes'), 1],
  'failing, with causes': [diff('got-noisy.npy', 'ref.npy'), 1],
  'a factor per row, with causes': [diff('got-rows.npy', 'ref.npy'), 1],
  'transposed, with causes': [diff('got-transposed.npy', 'ref.npy'), 1],
  '256 failing tensors': [diff('got-noisy-layers.npz', 'ref-layers.npz', '--no-causes'), 1],
  '256 failing tensors, with causes': [diff('got-noisy-layers.npz', 'ref-layers.npz'), 1],
  ...Object.fromEntries(
    [16, 256, 1024].flatMap((count) => [
      [`${count} with mixed faults`, [variant(`-faults-${count}.npz`, '--no-causes'), 1]],
      [`${count} with mixed faults, with causes`, [variant(`-faults-${count}.npz`), 1]],
    ]),
  ),
  deflated: [variant('-deflated.npz')],
  'inflating alone': [
    ['python3', '-c', INFLATE, file('got-deflated.npz'), file('ref-deflated.npz')],
  ],
  'ten times the size': [variant('-huge.f32', '--raw', 'f32', '--shape', '81920,8192')],
  small: [variant('-small.npy')],
};
const chosen = Object.entries(CONTENDERS).filter(
  ([name]) => names.length === 0 || names.includes(name),
);

// Made by other processes, since a child's peak memory starts at that of its parent.
if (!existsSync(file('got-noisy.npy'))) {
  run(['python3', here('diff-peers.py'), 'make', folder]);
  run(['python3', here('diff-inputs.py'), folder]);
}

// In turns, so that a busy moment of the machine falls on all alike.
const times = new Map(chosen.map(([name]) => [name, []]));
for (let turn = 0; turn < RUNS; turn++) {
  for (const [name, [command, exitCode]] of chosen) times.get(name).push(run(command, exitCode).ms);
}
const median = (name) => times.get(name)?.toSorted((a, b) => a - b)[RUNS >> 1] ?? NaN;

const table = chosen.map(([name, [[program, ...words], exitCode]]) => {
  const isOurs = program === process.execPath;
  const report = isOurs && run([program, '--import', REPORT_MEMORY, ...words], exitCode).stderr;
  const megabytes = report && Math.round(Number(report.trim().split('\n').at(-1)) / 1024);
  const ratio = Number((median(name) / median('f32')).toFixed(2));
  return [
    name,
    { ms: Math.round(median(name)), 'time / f32': ratio, ...(isOurs && { MB: megabytes }) },
  ];
});
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, median of ${RUNS}`);
console.table(Object.fromEntries(table));
if (!kept) rmSync(folder, { recursive: true });
