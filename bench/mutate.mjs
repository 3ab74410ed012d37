// Times `kernelscope mutate` and `sweep` on one-stage cases, as whole processes, on lavapipe.
// usage: node bench/mutate.mjs [WORDS]   WORDS picks the jobs whose line holds them.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const JOBS = [
  ['mutate', 'fixtures/ple/history.case.yaml'],
  ['mutate', 'fixtures/ple/hash.case.yaml'],
  ['mutate', 'fixtures/moe/card-sum.case.yaml'],
  ['mutate', 'fixtures/ple/ragged.case.yaml'],
  ['sweep', 'fixtures/ple/history.case.yaml', '--over', 'C=1..300'],
];

function measure([command, path, ...flags]) {
  const words = [here('out/main/cli.js'), command, here(path), ...flags, '--json'];
  // Mesa would otherwise answer a second run from its shader cache.
  const env = { ...process.env, MESA_SHADER_CACHE_DISABLE: 'true' };
  const start = performance.now();
  const { stdout } = spawnSync(process.execPath, [...words, '--adapter', 'lavapipe'], {
    encoding: 'utf8',
    env,
    maxBuffer: 1e8,
  });
  const seconds = (performance.now() - start) / 1000;
  const { verdict, findings, points, mutants = [], waived = [] } = JSON.parse(stdout);
  if (verdict === 'error') throw new Error(findings[0]?.message ?? points[0].reason);
  const all = [...mutants, ...waived];
  const count = points?.length ?? all.length;
  return {
    job: [command, path, ...flags].join(' '),
    count,
    'past the rows': all.filter((it) => it.status !== 'invalid' && !it.killedBy?.includes('/'))
      .length,
    seconds: Number(seconds.toFixed(1)),
    'a second': Number((count / seconds).toFixed(1)),
  };
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores`);
console.table(JOBS.filter((job) => job.join(' ').includes(process.argv[2] ?? '')).map(measure));
