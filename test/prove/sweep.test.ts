import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { paramsAt, readAxis } from '../../src/core/sweep/axis';
import { breakingIndices, choosePositions } from '../../src/core/sweep/choose';
import { shrink } from '../../src/core/sweep/shrink';
import { sweepApi } from '../../src/main/engine/sweep';
import {
  context,
  DOUBLE,
  doubling,
  elementwise,
  kernelscope,
  shipped,
  writeCase,
} from '../run/cases';

const sweep = (path, over, request = {}) =>
  sweepApi(context).sweep({ case: path, trusted: true, over, ...request });

const having = ({ points }, verdict) => points.filter((point) => point.verdict === verdict);
const valuesOf = (text) => {
  const axis = readAxis('N', text);
  return Array.from({ length: axis.count }, (_, index) => axis.at(index));
};

describe('choosing points', () => {
  test.each([
    ['1..4', [1, 2, 3, 4]],
    [' 32 .. 100 : 32', [32, 64, 96]],
    ['9, 1..2,2,1e-6', [1e-6, 1, 2, 9]],
    ['e5m2,e4m3', ['e5m2', 'e4m3']],
  ])('%s', (text, values) => expect(valuesOf(text)).toEqual(values));

  test.each(['5..1', '1..', '1-300', '1...9', '1..9:0', '1,,2', '0.5..2', '1..1e99'])(
    '%s is refused',
    (text) => expect(() => readAxis('N', text)).toThrow('The range of N'),
  );

  test('a large range goes to the breaking sizes, within the budget', () => {
    const axes = [readAxis('M', '1..1000000000'), readAxis('K', '32..8192:32')];
    const points = choosePositions(axes, [48], 200).map((position) => paramsAt(axes, position));
    expect(new Set(points.map((point) => JSON.stringify(point))).size).toBe(200);
    expect(points.map(({ M }) => M)).toEqual(
      expect.arrayContaining([1, 7, 13, 31, 32, 33, 47, 48, 49, 97, 1023, 1024, 1025]),
    );
    expect(points.map(({ K }) => K)).toEqual(expect.arrayContaining([32, 64, 96, 8192]));
  });

  test('shrinking finds each threshold, and the first of a pattern', async () => {
    const breaking = breakingIndices(readAxis('N', '0..100000'), []);
    await fc.assert(
      fc.asyncProperty(fc.nat(50_000), fc.nat(50_000), async (a, b) => {
        const fails = async ([x, y]) => x >= a && y >= b;
        expect(await shrink([99_999, 77_777], [breaking, breaking], fails)).toEqual([a, b]);
      }),
      { seed: 1, numRuns: 30 },
    );
    expect(await shrink([9999], [breaking], async ([x]) => x > 100 && x % 11 === 0)).toEqual([110]);
  });
});

const capped = (limit) => ({ 'k.wgsl': elementwise(`y[i] = 2 * x[min(i, ${limit - 1}u)];`) });

test('a small range runs whole, and its first failure is the smallest', () => {
  const path = writeCase(doubling(), capped(70));
  const { status, json } = kernelscope(['sweep', path, '--over', 'N=1..80', '--json']);
  expect(status).toBe(1);
  expect(json.points.map(({ params, verdict }) => [params.N, verdict])).toEqual(
    Array.from({ length: 80 }, (_, at) => [at + 1, at < 70 ? 'pass' : 'fail']),
  );
  expect(json.smallest).toEqual({ N: 71 });
});

test('a large range says how much it ran, and shrinks what it finds', () => {
  const path = writeCase(doubling(), capped(700));
  const { stdout } = kernelscope(['sweep', path, '--over', 'N=1..5000', '--points', '20']);
  expect(stdout).toMatch(/They cover \d+ of 5,000 combinations/);
  expect(stdout).toContain('The smallest failure is N=701.');
  expect(stdout).toContain('--set N=701');
});

test('a refused point is no pass and no failure, and refusals alone do not pass', async () => {
  const path = writeCase(
    doubling({ require: [{ that: 'N % 4 == 0', else: '{N} is ragged' }] }),
    DOUBLE,
  );
  const some = await sweep(path, { N: '3..5' });
  expect(some.points.map(({ verdict }) => verdict)).toEqual(['refused', 'pass', 'refused']);
  expect(some).toMatchObject({ verdict: 'pass', smallest: null });
  expect(await sweep(path, { N: '1..3' })).toMatchObject({ verdict: 'fail', smallest: null });
});

test('a point that cannot run is an error, as is an unknown param', async () => {
  const path = writeCase(doubling(), DOUBLE);
  expect((await sweep(path, { N: '1,1.5' })).verdict).toBe('error');
  expect((await sweep(path, { n: '1..3' })).findings[0].message).toContain('no param "n"');
  expect((await sweep(path, {})).verdict).toBe('error');
});

test.each([
  [{ UNUSED: '1..3' }, {}],
  [{}, { seeds: 3 }],
  [{}, { inputs: ['huge'] }],
])('varying what changes nothing does not pass: %j %j', async (over, request) => {
  const path = writeCase(doubling({ params: { N: 9, UNUSED: 1 } }), DOUBLE);
  expect(await sweep(path, over, request)).toMatchObject({
    verdict: 'fail',
    findings: [{ kind: 'vacuous' }],
  });
});

test('the sanitizer can fail a point whose numbers are right', async () => {
  const unguarded = { 'k.wgsl': DOUBLE['k.wgsl'].replace('i >= arrayLength(&y)', 'false') };
  const request = { sanitize: true, adapter: { name: 'lavapipe' } };
  const report = await sweep(writeCase(doubling(), unguarded), { N: '64..65' }, request);
  expect(report.points).toMatchObject([
    { verdict: 'pass' },
    { reason: expect.stringContaining('out-of-bounds') },
  ]);
});

describe('each hard input finds a fault that ordinary ones miss', () => {
  const LINE = 32;
  const perLine = (body) =>
    elementwise(`let first = i / ${LINE}u * ${LINE}u;
  var line: array<f32, ${LINE}>;
  var sum = 0.0; var squares = 0.0; var peak = -3e38; var absolute = 0.0; var live = -3e38;
  var low = 3e38;
  for (var k = 0u; k < ${LINE}u; k++) {
    line[k] = x[first + k];
    sum += line[k]; squares += line[k] * line[k]; peak = max(peak, line[k]);
    absolute = max(absolute, abs(line[k])); low = min(low, line[k]);
    if (k < 20u) { live = max(live, line[k]); }
  }
  let mean = sum / ${LINE}.0;
  var spread = 0.0;
  for (var k = 0u; k < ${LINE}u; k++) { spread += (line[k] - mean) * (line[k] - mean) / ${LINE}.0; }
  y[i] = ${body};`);

  test.each([
    ['huge', 'exp(x[i] - peak)', 'exp(x[i]) / exp(peak)'],
    ['tiny', 'x[i] * inverseSqrt(squares + 1e-6)', 'x[i] * inverseSqrt(squares)'],
    ['subnormal', 'x[i] / max(absolute, 1e-30)', 'x[i] / absolute'],
    ['cancelling', 'spread', 'squares / 32.0 - mean * mean'],
    [
      'constant',
      '2.0 + (x[i] - peak) / max(peak - low, 1e-6)',
      '2.0 + (x[i] - peak) / (peak - low)',
    ],
    [
      'masked',
      'select(0.0, exp(x[i] - live), i % 32u < 20u)',
      'select(0.0, exp(x[i] - peak) * exp(peak - live), i % 32u < 20u)',
    ],
  ])('%s', async (kind, right, wrong) => {
    const spec = doubling({
      params: { N: 4 * LINE },
      tensors: {
        x: { shape: [4, LINE], random: 'normal', maskedWhere: 'i1 >= 20' },
        y: { shape: [4, LINE] },
      },
      stage: { expect: { y: { ref: { shader: 'right.wgsl' } } } },
    });
    const path = writeCase(spec, { 'k.wgsl': perLine(wrong), 'right.wgsl': perLine(right) });
    const report = await sweep(path, {}, { inputs: [kind] });
    expect(report.points).toMatchObject([{ verdict: 'pass' }, { verdict: 'fail', inputs: kind }]);
    expect(report.failure.result.verdict).toBe('fail');
  });

  test('and a reference that overflows is inconclusive', async () => {
    const spec = doubling({
      tensors: { x: { shape: ['N'], random: 'normal' } },
      stage: { expect: { y: { ref: { formula: 'exp(x)' } } } },
    });
    const report = await sweep(
      writeCase(spec, { 'k.wgsl': elementwise('y[i] = exp(x[i]);') }),
      {},
      { inputs: ['huge'] },
    );
    expect(report.points.map(({ verdict }) => verdict)).toEqual(['pass', 'inconclusive']);
  });
});

test('seeds draw other values, and run reproduces the one that fails', async () => {
  const spec = doubling({
    params: { N: 1 },
    tensors: { x: { shape: ['N'], random: 'normal' } },
    stage: { expect: { y: { ref: { formula: '2 * x' } } } },
  });
  const path = writeCase(spec, { 'k.wgsl': elementwise('y[i] = 2 * abs(x[i]);') });
  const report = await sweep(path, {}, { seeds: 12 });
  const statusAt = (verdict) =>
    kernelscope(['run', path, '--seed', String(having(report, verdict).at(-1).seed)]).status;
  expect([statusAt('pass'), statusAt('fail')]).toEqual([0, 1]);
});

test('every adapter and subgroup width is tried', async () => {
  const kernel =
    `enable subgroups;${elementwise('y[i] = 2 * x[i] * f32(min(width, 8u)) / f32(width);')}`.replace(
      'id: vec3u',
      'id: vec3u, @builtin(subgroup_size) width: u32',
    );
  const report = await sweep(
    writeCase(doubling(), { 'k.wgsl': kernel }),
    {},
    { everyAdapter: true },
  );
  const software = report.points.filter(({ adapter }) => /lavapipe|swiftshader/.test(adapter.name));
  expect(
    software.map(({ adapter, verdict }) => [adapter.name, adapter.subgroupSize, verdict]),
  ).toEqual([
    ['lavapipe', 4, 'pass'],
    ['lavapipe', 8, 'pass'],
    ['lavapipe', 16, 'fail'],
    ['swiftshader', undefined, 'pass'],
  ]);
});

test('shards of a sweep and of a run divide the work, and an empty one is refused', async () => {
  const spec = stringify({ version: 1, ...doubling() });
  const path = writeCase(spec, { ...DOUBLE, 'b.case.yaml': spec, 'c.case.yaml': spec });
  const sizes = [];
  for (const index of [1, 2, 3]) {
    const { points } = await sweep(path, { N: '1..10' }, { shard: { index, count: 3 } });
    sizes.push(...points.map(({ params }) => params.N));
  }
  expect(sizes).toEqual([1, 4, 7, 10, 2, 5, 8, 3, 6, 9]);

  const inShard = (shard) =>
    kernelscope(['run', '.', '--json', '--shard', shard], { cwd: dirname(path) });
  expect(['1/2', '2/2'].map((shard) => inShard(shard).json.cases.map((it) => it.case))).toEqual([
    ['b.case.yaml', 'test.case.yaml'],
    ['c.case.yaml'],
  ]);
  expect(['4/4', '0/2', '3/2'].map((shard) => inShard(shard).status)).toEqual([2, 2, 2]);
});

test('a cap of 8 in the FP8 GEMM is found, and shrunk to batch 9', async () => {
  const file = shipped('shaders/fp8/gemm.wgsl');
  const right = readFileSync(file, 'utf8');
  const texts = { [file]: right.replace('first < dims.batch', 'first < min(dims.batch, 8u)') };
  expect(texts[file]).not.toBe(right);
  const request = { texts, points: 3, variant: { params: { TYPE: 'e4m3' } } };
  const report = await sweep(shipped('fixtures/fp8/fp8.case.yaml'), { BATCH: '1..100' }, request);
  expect(report).toMatchObject({ verdict: 'fail', smallest: { BATCH: 9 } });
  expect(having(report, 'pass').map(({ params }) => params.BATCH)).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8,
  ]);
}, 300_000);
