// Runs every shipped case as it is, and then at the sizes of its original harness.
// usage: node bench/original-sizes.mjs [--only TEXT] [--results FOLDER] [-- FLAGS FOR run]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FIXTURES = join(ROOT, 'fixtures');
const SUFFIX = '.case.yaml';
const MAX_LISTED_FAILURES = 8;

const { values, positionals: runFlags } = parseArgs({
  options: { only: { type: 'string', default: '' }, results: { type: 'string' } },
  allowPositionals: true,
});

const set = (...assignments) => assignments.flatMap((assignment) => ['--set', assignment]);

/** The cases that this leaves out have their original sizes already. So has fp8, which gets a real width. */
function originalFlags(scratch) {
  const file = (name, path) => ['--tensor', `${name}=${path}`];
  const captures = [
    ...file('in', join(scratch, 'ple_in.bin')),
    ...file('out', join(FIXTURES, 'ple', 'ple_out.full.bin')),
  ];
  return {
    'fp8/fp8': set('ROWS=261', 'K=4096'),
    'moe/card-sum': set('ORIGINAL=1'),
    'moe/handoff': set('ORIGINAL=1'),
    'nvfp4/decode': set('ORIGINAL=1'),
    'nvfp4/prefill': set('ORIGINAL=1'),
    'ple/chain': set('HC=4'),
    'ple/history': set('C=10240'),
    'ple/ple': captures,
    'ple/quantised': [...captures, ...file('pack', join(scratch, 'dense.bin'))],
    'ple/rounding': set('N=2560', 'ROWS=2560'),
  };
}

function run(name, flags) {
  const command = [join(ROOT, 'out', 'main', 'cli.js'), 'run', join(FIXTURES, name + SUFFIX)];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [...command, '--json', '--timeout', '300', ...flags, ...runFlags],
    { encoding: 'utf8', maxBuffer: 1 << 28 },
  );
  if (stdout) return JSON.parse(stdout);
  return { verdict: 'error', rows: [], findings: [{ kind: 'crash', message: stderr }] };
}

function report(label, { verdict, rows, findings }, seconds) {
  const figures = `${String(rows.length).padStart(4)} rows ${seconds.toFixed(1).padStart(6)} s`;
  console.log(`${verdict.padEnd(6)}${label.padEnd(32)}${figures}`);
  const failures = rows.filter((row) => row.verdict === 'fail' || row.verdict === 'vacuous');
  for (const { arm, stage, tensor, step, reason } of failures.slice(0, MAX_LISTED_FAILURES))
    console.log(
      `      ${[arm, stage, tensor].filter(Boolean).join(' / ')}, step ${step}: ${reason}`,
    );
  for (const { kind, message } of findings.slice(0, MAX_LISTED_FAILURES))
    console.log(`      ${kind}: ${message}`);
}

const names = readdirSync(FIXTURES, { recursive: true })
  .filter((path) => path.endsWith(SUFFIX))
  .map((path) => path.slice(0, -SUFFIX.length).replaceAll(sep, '/'))
  .sort();
const scratch = mkdtempSync(join(tmpdir(), 'kernelscope-'));
try {
  const runs = [
    ...names.map((name) => ({ label: name, name, flags: [] })),
    ...Object.entries(originalFlags(scratch)).map(([name, flags]) => ({
      label: `${name}, full size`,
      name,
      flags,
    })),
  ].filter(({ label }) => label.includes(values.only));
  if (runs.some(({ flags }) => flags.includes('--tensor'))) {
    const script = join(FIXTURES, 'ple', 'make-input.mjs');
    execFileSync(process.execPath, [script, scratch, ...'1 2560 4 2 4 3'.split(' ')]);
  }
  if (values.results) mkdirSync(values.results, { recursive: true });

  const results = runs.map(({ label, name, flags }) => {
    const startedAt = performance.now();
    const result = run(name, flags);
    report(label, result, (performance.now() - startedAt) / 1000);
    if (values.results)
      writeFileSync(
        join(values.results, `${label.replace(/\W+/g, '-')}.json`),
        JSON.stringify(result),
      );
    return result;
  });
  const passed = results.filter(({ verdict }) => verdict === 'pass').length;
  const adapters = new Set(results.flatMap(({ adapter }) => adapter?.name ?? []));
  console.log(`\n${passed} of ${results.length} runs passed on ${[...adapters].join(', ')}.`);
  process.exitCode = passed > 0 && passed === results.length ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
