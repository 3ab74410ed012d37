// Proves that no shipped family has an unwaived survivor. Exits 1 on one, and 2 where a family could not run.
// usage: node bench/survivors.mjs [FAMILY…] [--adapter NAME] [--shard I/N] [--reports DIR]
import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const TEXT = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { adapter: TEXT, shard: TEXT, reports: TEXT },
});
const { reports, ...flags } = values;
const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const kernelscope = (...words) =>
  new Promise((resolve) => {
    const line = [here('out/main/cli.js'), ...words, '--json'];
    execFile(process.execPath, line, { maxBuffer: 1e8 }, (_, stdout) => resolve(stdout));
  }).then(JSON.parse);

const { adapters } = await kernelscope('doctor');
const adapter = adapters.find(({ id }) => id === flags.adapter) ?? adapters[0];
// NVIDIA multiplies matrices of 16 by 16, and lavapipe those of 8 by 8.
const sizes = [`SIDE=${adapter.software ? 8 : 16}`, `SUBGROUP=${adapter.subgroupSizes[1]}`];

const JOBS = {
  ...Object.fromEntries(
    readdirSync(here('fixtures')).map((family) => [family, [here(`fixtures/${family}`)]]),
  ),
  // What it includes is mutated with the fp8 family.
  matrix: [
    here('bench/fp8-matrix.case.yaml'),
    ...['--only', here('shaders/fp8/tuned/gemm-matrix.wgsl')],
    ...sizes.flatMap((size) => ['--set', size]),
  ],
};
const names = positionals.length > 0 ? positionals : Object.keys(JOBS);
if (names.some((name) => !(name in JOBS)))
  throw new Error(`Choose from ${Object.keys(JOBS).join(', ')}.`);

const rows = {};
async function mutate(name) {
  const start = performance.now();
  const passed = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]);
  const report = await kernelscope('mutate', ...JOBS[name], ...passed);
  if (reports) writeFileSync(join(reports, `${name}.json`), JSON.stringify(report));
  const { verdict, findings, mutants = [], waived = [] } = report;
  const having = (wanted) => mutants.filter(({ status }) => status === wanted);
  for (const { file, line, description } of having('survived'))
    console.log(`${file}:${line}: survived: ${description}`);
  for (const { message } of findings) console.log(`${name}: ${message}`);
  rows[name] = {
    verdict,
    ...Object.fromEntries(['killed', 'invalid', 'survived'].map((it) => [it, having(it).length])),
    waived: waived.length,
    seconds: Math.round((performance.now() - start) / 1000),
  };
}

const waiting = names.values();
const lanes = Array.from({ length: Math.ceil(availableParallelism() / 3) }, async () => {
  for (const name of waiting) await mutate(name);
});
await Promise.all(lanes);
console.log(`Adapter: ${adapter.name}`);
console.table(rows);
const verdicts = Object.values(rows).map(({ verdict }) => verdict);
process.exitCode = verdicts.includes('fail') ? 1 : verdicts.includes('error') ? 2 : 0;
