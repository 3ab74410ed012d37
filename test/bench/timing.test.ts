import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { benchCase } from '../../src/main/engine/bench/bench-case';
import { tuneCase } from '../../src/main/engine/bench/tune-case';
import {
  ADAPTERS,
  context,
  DOUBLE,
  doubling,
  elementwise,
  kernelscope,
  writeCase,
} from '../run/cases';

const QUICK = { seconds: 0, cache: 'warm' };
const QUICK_FLAGS = ['--seconds', '0', '--cache', 'warm'];
const bench = (spec, files, request) =>
  benchCase(context, { case: writeCase(spec, files), ...QUICK, ...request });
const tune = (spec, files, request) =>
  tuneCase(context, { case: writeCase(spec, files), ...QUICK, ...request });
const kernel = (body) => ({ 'k.wgsl': elementwise(body) });
const WRONG = kernel('y[i] = 3 * x[i];');
const kinds = ({ findings }) => findings.map(({ kind }) => kind);

describe('bench', () => {
  test.each(ADAPTERS)('gives times, bound bytes and rates on %s', async (name) => {
    const result = await bench(doubling({ stage: { flops: 'N' } }), DOUBLE, {
      adapter: { name },
      cache: 'cold',
      ceilings: true,
    });
    expect(result).toMatchObject({
      verdict: 'pass',
      mode: 'robust',
      cache: 'cold',
      checked: true,
      adapter: { software: true },
      totals: [],
    });
    const [stage] = result.stages;
    expect(stage).toMatchObject({ stage: 'double', bytes: 800, flops: 100 });
    expect(stage.samples).toBeGreaterThanOrEqual(6);
    const ascending = [
      0,
      stage.minUs,
      stage.intervalUs[0],
      stage.medianUs,
      stage.intervalUs[1],
      stage.maxUs,
    ];
    expect(ascending).toEqual(ascending.toSorted((a, b) => a - b));
    expect(stage.gbPerSecond * stage.medianUs * 1000).toBeCloseTo(800);
    expect(stage.gflopPerSecond * stage.medianUs * 1000).toBeCloseTo(100);
    const { matrixGflopPerSecond, ...ceilings } = result.ceilings;
    expect(Object.values(ceilings).map((value) => value > 0 && value < Infinity)).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect(matrixGflopPerSecond === null).toBe(name === 'swiftshader');
  });

  test('every sample starts from the inputs of the case', async () => {
    // A second run on its own output would never end.
    const files = kernel('var left = y[i]; while (left != 0) { left += x[i]; } y[i] = 2 * x[i];');
    const result = await bench(doubling({ tensors: { y: { shape: ['N'], fill: 0 } } }), files, {
      timeoutSeconds: 20,
    });
    expect(result.stages).toHaveLength(1);
  });

  test('a fused side B is held against all the stages that it replaces', async () => {
    const spec = doubling({
      tensors: { half: { shape: ['N'] } },
      stage: { bind: { x: 'half' }, bytes: 10 },
    });
    spec.stages.unshift({
      name: 'copy',
      shader: 'copy.wgsl',
      bind: { y: 'half' },
      workgroups: [2],
    });
    const path = writeCase(spec, {
      ...DOUBLE,
      'copy.wgsl': elementwise('y[i] = x[i];'),
      'b.wgsl': elementwise('y[i] = x[i] + x[i];'),
    });
    const swap = {
      stage: 'copy',
      through: 'double',
      shader: join(dirname(path), 'b.wgsl'),
      bind: { x: 'x', y: 'y' },
    };
    const { stages, totals, against } = await benchCase(context, {
      case: path,
      ...QUICK,
      against: { swap },
    });
    expect([...stages, ...totals].map(({ bytes }) => bytes)).toEqual([800, 10, 810]);
    expect(against.ratios.map(({ stage, aUs }) => [stage, aUs])).toEqual([
      ['copy', totals[0].medianUs],
      [null, totals[0].medianUs],
    ]);
  });

  test('a side B that fails takes the times of both', async () => {
    const result = await bench(
      doubling({ stage: { defines: { F: 2 } } }),
      kernel('y[i] = F * x[i];'),
      { against: { defines: { F: 3 } } },
    );
    expect(result).toMatchObject({ verdict: 'fail', side: 'B', stages: [] });
  });

  test.each([
    ['a clean kernel', DOUBLE, undefined],
    ['a read out of bounds', kernel('y[i] = 2 * x[i] + 0 * x[i + 1];'), 'out-of-bounds'],
    [
      'a read of zeroed memory',
      { 'k.wgsl': `var<workgroup> zero: f32;${elementwise('y[i] = 2 * x[i] + zero;')}` },
      'uninitialized',
    ],
  ])('the native mode, with %s', async (_, files, kind) => {
    const result = await bench(doubling(), files, { adapter: { native: true } });
    expect(result).toMatchObject({ mode: 'native', verdict: kind ? 'fail' : 'pass' });
    expect(result.stages).toHaveLength(kind ? 0 : 1);
    expect(kinds(result).at(0)).toBe(kind);
  });

  test('an endless kernel is stopped and named, even unchecked', async () => {
    const files = kernel('while (x[i] > 0) { y[i] += 1; }');
    const { verdict, findings } = await bench(doubling(), files, {
      unchecked: true,
      timeoutSeconds: 3,
      adapter: { name: 'swiftshader' },
    });
    expect([verdict, findings]).toMatchObject(['error', [{ kind: 'timeout', stage: 'double' }]]);
  });
});

describe('the tuner', () => {
  const FACTOR = { 'k.wgsl': `override TERM: f32 = 1;${elementwise('y[i] = F * x[i] + TERM;')}` };

  test('times only what passes, among defines and overrides', async () => {
    const spec = doubling({
      stage: { defines: { F: 3 } },
      tune: { F: [2, 3, 'nonsense'], 'double.TERM': [0, 1] },
    });
    const { candidates, winner, current, rewrite, verdict } = await tune(spec, FACTOR);
    expect(candidates.map(({ status, times }) => [status, Boolean(times)])).toEqual([
      ['timed', true],
      ...['failed', 'failed', 'failed', 'invalid', 'invalid'].map((status) => [status, false]),
    ]);
    expect([verdict, current.status, winner.settings]).toEqual([
      'pass',
      'failed',
      { F: 2, 'double.TERM': 0 },
    ]);
    expect(rewrite.after).toContain('overrides: { TERM: 0 }');
  });

  test('a param cannot win by changing the problem', async () => {
    const { candidates } = await tune(doubling(), DOUBLE, { over: { N: [1, 100] } });
    expect(candidates.map(({ status }) => status)).toEqual(['failed', 'timed']);
  });

  const MATCH = { ref: { formula: '2 * x' } };
  const FINITE = { holds: 'abs(y) < 1e9' };
  const byParam = (expectations, more) => ({
    version: 1,
    params: { P: 2 },
    tensors: { x: { values: [1, 2, 0] }, y: { shape: [3] } },
    stages: [
      { name: 's', shader: 'k.wgsl', workgroups: [1], defines: { F: 'P' }, expect: expectations },
    ],
    ...more,
  });
  const SCALE = kernel('y[i] = F * x[i];');

  test.each([
    ['ignores other elements', { y: { ...MATCH, ignore: [['0:(P == 2 ? 0 : 2)']] } }],
    ['checks another region', { y: { ...MATCH, slice: ['(P == 2 ? 0 : 2):'] } }],
    ['is left out', { y: { ...MATCH, when: 'P == 2' }, finite: FINITE }],
    ['tests another condition', { y: { holds: 'y == P * x' } }],
  ])('rejects a candidate whose row %s', async (change, expectations) => {
    const { candidates } = await tune(byParam(expectations), SCALE, { over: { P: [3, 2] } });
    expect(candidates).toMatchObject([
      { status: 'failed', reason: `It changes the problem: the row s/y ${change}.` },
      { status: 'timed' },
    ]);
  });

  test('a condition that the param does not reach rejects nothing', async () => {
    const { candidates } = await tune(byParam({ finite: FINITE }), SCALE, { over: { P: [3] } });
    expect(candidates[0].status).toBe('timed');
  });

  test.each([
    ['a refusal', { refusals: { small: { params: { Q: 1 }, says: 'too small' } } }, {}, 'P == 4'],
    ['its own params', {}, { Q: 9 }, 'P != 4'],
  ])('offers no winner with which the case fails %s', async (_, more, params, exception) => {
    const spec = byParam(
      { y: MATCH },
      {
        params: { P: 3, Q: more.refusals ? 9 : 1 },
        require: [{ that: `Q > 1 || ${exception}`, else: 'too small' }],
        ...more,
      },
    );
    const { candidates, winner, rewrite, verdict } = await tune(
      spec,
      kernel('y[i] = select(3.0, 2.0, F == 4) * x[i];'),
      { over: { P: [4] }, variant: { params } },
    );
    expect(candidates[0].reason).toMatch(/^Written into the case, it fails/);
    expect([winner, rewrite, verdict === 'pass']).toEqual([undefined, undefined, false]);
  });

  test('refuses a name that nothing reads, and a case that cannot fail', async () => {
    const misspelt = await tune(doubling({ stage: { defines: { F: 2 } } }), FACTOR, {
      over: { TERN: [0] },
    });
    expect(misspelt.findings[0].message).toMatch(/"TERN" is no define.*TERM/);
    const vacuous = await tune(doubling({ stage: { defines: { F: 2 }, expect: {} } }), FACTOR, {
      over: { TERM: [0] },
    });
    expect(vacuous).toMatchObject({ verdict: 'fail', winner: undefined });
  });

  test('does not write what an arm would undo', async () => {
    const spec = doubling({
      arms: { only: { defines: { F: 3 } } },
      stage: { overrides: { TERM: 0 } },
    });
    const { rewrite } = await tune(spec, FACTOR, { over: { F: [2] } });
    expect(rewrite.refused.message).toContain('F=2');
  });
});

describe('the command line', () => {
  test('a failing case exits 1 with no times, and unchecked times never exit 0', () => {
    expect(kernelscope(['bench', writeCase(doubling(), WRONG), '--json'])).toMatchObject({
      status: 1,
      json: { stages: [] },
    });
    const { status, stdout } = kernelscope([
      'bench',
      writeCase(doubling(), DOUBLE),
      '--unchecked',
      ...QUICK_FLAGS,
    ]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/double +[\d.]+ [µm]?s[^]*UNCHECKED; software adapter.*robust mode/);
  });

  test('a saved baseline fails a slowdown', () => {
    const path = writeCase(doubling(), DOUBLE);
    const file = join(dirname(path), 'baseline.json');
    const words = ['bench', path, ...QUICK_FLAGS, '--json'];
    expect(kernelscope([...words, '--unchecked', '--save-baseline', file]).status).toBe(2);
    expect(existsSync(file)).toBe(false);
    expect(kernelscope([...words, '--save-baseline', file]).status).toBe(0);
    const saved = JSON.parse(readFileSync(file, 'utf8'));
    for (const [double, status] of [
      [1e-9, 1],
      [1e12, 0],
    ]) {
      writeFileSync(file, JSON.stringify({ ...saved, medianUs: { double } }));
      expect(kernelscope([...words, '--baseline', file]).status).toBe(status);
    }
  });

  test('tune writes only on request, and keeps the comments', () => {
    const text = `# Doubles.
version: 1
tensors: { x: { values: [1, 2] }, y: { shape: [2] } }
stages:
  - name: double
    shader: k.wgsl
    defines: { F:   3 }  # Wrong.
    workgroups: [1]
    expect: { y: { ref: { values: [2, 4] } } }
`;
    const path = writeCase(text, kernel('y[i] = F * x[i];'));
    const words = ['tune', path, '--over', 'F=2,3', ...QUICK_FLAGS];
    expect(kernelscope(words)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/2 .*█[^]*3 +✕ failed/),
    });
    expect(readFileSync(path, 'utf8')).toBe(text);
    expect(kernelscope([...words, '--write', '--json']).json.written).toBe(true);
    expect(readFileSync(path, 'utf8')).toBe(text.replace('F:   3', 'F:   2'));
  });
});
