// Checks and times the tuned kernels at sizes that fill a GPU, in the native mode.
// usage: node bench/kernels.mjs [--small] [GROUP…]   --small suits a software adapter.
// On an NVIDIA card, `python3 bench/kernel-peers.py` then times the peers.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { benchCase, close } from 'kernelscope';

const { values, positionals } = parseArgs({
  options: { small: { type: 'boolean' } },
  allowPositionals: true,
});
const size = (full, small) => (values.small ? small : full);

const TUNED = 'fixtures/fp8/tuned.case.yaml';
const MATRIX = 'bench/fp8-matrix.case.yaml';

function fp8(file, [rows, k], BATCH, set = {}) {
  const name = [`${rows}×${k}`, `batch ${BATCH}`, set.FORM, set.E5M2 && 'E5M2'];
  const subgroups = file === MATRIX && values.small ? { SIDE: 8, SUBGROUP: 8 } : {};
  const shape = { ROWS: size(rows, 40), K: size(k, 256), BATCH };
  return {
    name: `FP8 ${file === MATRIX ? 'matrices ' : ''}${name.filter(Boolean).join(', ')}`,
    file,
    set: { ...shape, FORM: 'plain', E5M2: 0, ...subgroups, ...set },
  };
}

const LARGE = [28672, 8192];
const headlines = (set) => [
  fp8(TUNED, LARGE, 1, set),
  fp8(TUNED, LARGE, 128, set),
  fp8(MATRIX, LARGE, 128, set),
];
const ple = (WEIGHTS) => ({
  name: `PLE token, ${WEIGHTS}`,
  file: 'fixtures/ple/tuned.case.yaml',
  set: { N: size(2560, 64), HC: 4, T: 1, eps: 1e-6, WEIGHTS },
});
const nvfp4 = (IN, OUT) => ({
  name: `NVFP4 decode, 8 experts of ${OUT}×${IN}`,
  file: 'fixtures/nvfp4/tuned.case.yaml',
  set: { IN, OUT: size(OUT, 8), SELECTED: 8 },
});
const cardSum = (N, M) => ({
  name: `MoE card sum, ${M} tokens of 9×${N}`,
  file: 'fixtures/moe/tuned.case.yaml',
  set: { N, M: size(M, 4), PLACES: 'cards' },
});

const GROUPS = {
  targets: [
    ...headlines(),
    ple('f32'),
    ple('quantised'),
    ...[nvfp4(4096, 5504), nvfp4(7168, 4096), nvfp4(4096, 14336)],
    ...[cardSum(4096, 640), cardSum(7168, 1024)],
  ].map((row) => ({ ...row, alsoDirty: true })),
  forms: [{ FORM: 'residual' }, { FORM: 'swiglu' }, { E5M2: 1 }].flatMap(headlines),
  shapes: [LARGE, [11008, 4096], [4096, 11008], [4096, 4096], [4099, 4128], [5120, 13824]].flatMap(
    (shape) => [1, 2, 4, 8, 16, 32, 128].map((batch) => fp8(TUNED, shape, batch)),
  ),
};

async function timed({ file, set }, options) {
  const path = fileURLToPath(new URL(`../${file}`, import.meta.url));
  const result = await benchCase(path, { set, native: true, timeoutSeconds: 120, ...options });
  if (result.verdict === 'pass') return result;
  throw new Error(result.firstFailure?.reason ?? result.findings[0].message);
}

async function report(row) {
  const { stages, ceilings, findings } = await timed(row, { ceilings: true });
  const { medianUs, spread, gbPerSecond, gflopPerSecond } = stages.at(-1);
  const dirty = row.alsoDirty && (await timed(row, { cache: 'dirty' })).stages.at(-1);
  return [
    `${medianUs.toFixed(1).padStart(8)} µs ±${(100 * spread).toFixed(1)}%`,
    `${gbPerSecond.toFixed(0).padStart(5)} GB/s`,
    `${((100 * gbPerSecond) / ceilings.copyGbPerSecond).toFixed(0).padStart(3)}% of copy`,
    `${(gflopPerSecond / 1000).toFixed(1).padStart(6)} TFLOP/s`,
    dirty ? `dirty cache ${dirty.medianUs.toFixed(1)} µs` : '',
    ...findings.map(({ message }) => message).filter((text) => text.includes('best speed')),
  ].join('  ');
}

const { adapter, ceilings } = await timed(cardSum(4, 4), { ceilings: true });
console.log(adapter.name, adapter.software ? '(software)' : '', ceilings);
for (const row of (positionals.length > 0 ? positionals : Object.keys(GROUPS)).flatMap(
  (group) => GROUPS[group],
)) {
  const line = await report(row).catch((error) => {
    process.exitCode = 1;
    return `not timed: ${error.message}`;
  });
  console.log(row.name.padEnd(48), line.trimEnd());
}
await close();
