import { describe, expect, test } from 'vitest';
import { ADAPTERS, elementwise, kernelscope, run, verdicts, writeCase } from './cases';

const X = { shape: [100], formula: 'i + 1' };
const inPlace = (body) => elementwise(body, { inputs: [] });
const stage = (name, expectation, more) => ({
  name,
  shader: `${name}.wgsl`,
  workgroups: [2],
  ...(expectation && { expect: { y: expectation } }),
  ...more,
});

describe('a tensor that is right before its stage runs', () => {
  const doubled = { ref: { formula: '2 * x' } };
  const twice = (second, expectation = doubled, more = {}) =>
    run(
      {
        tensors: { x: X, y: { shape: [100] } },
        stages: [stage('first', doubled), stage('second', expectation, more)],
      },
      { 'first.wgsl': elementwise('y[i] = 2 * x[i];'), 'second.wgsl': elementwise(second) },
    );
  const HALF = 'if (i < 50) { y[i] = x[i] + x[i]; }';

  test('is vacuous after another stage, until it is poisoned again', async () => {
    expect(verdicts(await twice(HALF))).toEqual(['y: pass', 'y: vacuous']);
    const poisoned = { set: { y: {} } };
    expect((await twice(HALF, doubled, poisoned)).rows[1]).toMatchObject({ unwritten: 50 });
    expect((await twice('y[i] = x[i] + x[i];', doubled, poisoned)).verdict).toBe('pass');
  });

  test('stands where that is meant, and can still fail', async () => {
    const meant = { ...doubled, unchanged: 'expected' };
    expect((await twice(HALF, meant)).verdict).toBe('pass');
    expect(verdicts(await twice('y[i] = x[i];', meant))[1]).toBe('y: fail introduced');
  });

  const update = (rate, more) => ({
    tensors: { y: { ...X, state: true } },
    stages: [stage('k', { ref: { formula: `y * (1 + ${rate})` } }, { bind: { rate } })],
    ...more,
  });
  const UPDATE = {
    'k.wgsl': `@group(0) @binding(1) var<uniform> rate: f32;${inPlace('y[i] *= 1 + rate;')}`,
  };

  test.each([
    ['1e-6', {}, 'fail'],
    ['1e-3', {}, 'pass'],
    ['(step == 1 ? 0.5 : 0)', { steps: 3 }, 'pass'],
    ['R', { each: { R: [0, 0.5] } }, 'pass'],
    ['0 * step', { steps: 3 }, 'fail'],
  ])('an update in place by %s with %j is a %s', async (rate, more, verdict) => {
    const result = await run(update(rate, more), UPDATE);
    expect(result.verdict).toBe(verdict);
    expect(result.rows.some((row) => row.verdict === 'fail')).toBe(false);
  });

  test('is no evidence in a sweep, and no failure', () => {
    const path = writeCase(update('R', { params: { R: 1 } }), UPDATE);
    const { status, json } = kernelscope(['sweep', path, '--over', 'R=0..1', '--json']);
    expect([status, ...json.points.map(({ verdict }) => verdict)]).toEqual([
      0,
      'inconclusive',
      'pass',
    ]);
  });
});

describe.each(ADAPTERS)('on %s, a maximum or minimum over poison', (name) => {
  const adapter = { adapter: { name } };

  test.each([
    ['y[i] = max(y[i], x[i]);', 'x', 'fail'],
    ['y[i] = min(y[i], -x[i]);', '-x', 'fail'],
    ['if (!(y[i] > x[i])) { y[i] = x[i]; }', 'x', 'fail'],
    ['y[i] = 0; y[i] = max(y[i], x[i]);', 'x', 'pass'],
  ])('%s', async (body, formula, verdict) => {
    const spec = {
      tensors: { x: X, y: { shape: [100] } },
      stages: [stage('k', { ref: { formula } })],
    };
    const result = await run(spec, { 'k.wgsl': elementwise(body) }, adapter);
    expect(result.verdict).toBe(verdict);
    expect(result.findings.map(({ kind }) => kind)).toEqual(
      verdict === 'fail' ? ['reads-output'] : [],
    );
  });

  test.each([
    [200, undefined, 'pass'],
    [199, undefined, 'fail'],
    [199, { part: { slice: ['0:199'], ref: { formula: '200 - i' } } }, 'fail'],
  ])(
    'of which an earlier stage wrote %i of 200 values, with the rows %j',
    async (count, rows, verdict) => {
      const spec = {
        tensors: { part: { shape: [200] }, y: { shape: [100] } },
        stages: [
          stage('fill', undefined, { bind: { y: 'part' }, workgroups: [4], expect: rows }),
          stage('k', { ref: { formula: '200 - 2 * i' } }, { bind: { x: 'part' } }),
        ],
      };
      const files = {
        'fill.wgsl': inPlace(`if (i < ${count}) { y[i] = f32(200 - i); }`),
        'k.wgsl': elementwise('y[i] = max(x[2 * i], x[2 * i + 1]);'),
      };
      expect((await run(spec, files, adapter)).verdict).toBe(verdict);
    },
  );
});

describe('in place, a reference kernel', () => {
  const against = (workgroups, body = 'y[i] *= 2;', tensor = X) =>
    run(
      {
        tensors: { y: tensor },
        stages: [stage('k', { ref: { shader: 'ref.wgsl' } }, { workgroups })],
      },
      { 'k.wgsl': inPlace(`let unused = 1; ${body}`), 'ref.wgsl': inPlace(body) },
    );

  test.each([
    [0, 0, 'vacuous'],
    [1, 36, 'fail'],
    [2, 0, 'pass'],
  ])(
    'that inherits %i workgroups leaves %i values unwritten',
    async (workgroups, unwritten, verdict) => {
      const { rows } = await against([workgroups]);
      expect(rows).toMatchObject([{ verdict, unwritten }]);
    },
  );

  const FILES = { 'k.wgsl': inPlace('y[i] += y[i];'), 'ref.wgsl': inPlace('y[i] *= 2;') };

  test('may have the same workgroups as its own, or ones that grow with the steps', async () => {
    const own = stage('k', { ref: { shader: 'ref.wgsl', workgroups: [1] } }, { workgroups: [1] });
    expect((await run({ tensors: { y: X }, stages: [own] }, FILES)).verdict).toBe('pass');
    const growing = stage('k', { ref: { shader: 'ref.wgsl' } }, { workgroups: ['step + 1'] });
    const spec = { steps: 2, tensors: { y: { ...X, state: true } }, stages: [growing] };
    expect((await run(spec, FILES)).verdict).toBe('pass');
  });

  test.each([
    ['one element', { y: { ...X, shape: [65] } }, {}, {}, 1],
    [
      'indirect counts',
      { counts: { dtype: 'u32', values: [1, 1, 1] } },
      { workgroups: undefined, indirect: 'counts' },
      {},
      36,
    ],
    [
      'an arm',
      {},
      { expect: { y: { ref: { arm: 'old' } } } },
      { arms: { old: { stages: { k: { shader: 'ref.wgsl' } } }, new: {} } },
      36,
    ],
  ])('shows a short dispatch of %s', async (_, tensors, more, rest, unwritten) => {
    const stages = [stage('k', { ref: { shader: 'ref.wgsl' } }, { workgroups: [1], ...more })];
    const { rows } = await run({ tensors: { y: X, ...tensors }, stages, ...rest }, FILES);
    expect(rows).toMatchObject([{ verdict: 'fail', unwritten }]);
  });

  test('shows a short dispatch in a later stage as that stage’s fault', async () => {
    const stages = [
      stage('fill', { ref: 'x' }),
      stage('k', { ref: { shader: 'ref.wgsl' } }, { workgroups: [1] }),
    ];
    const files = { ...FILES, 'fill.wgsl': elementwise('y[i] = x[i];') };
    const result = await run({ tensors: { x: X, y: { shape: [100] } }, stages }, files);
    expect(verdicts(result)).toEqual(['y: pass', 'y: fail introduced']);
  });

  test('may leave a tail alone by its guard, or most of a cache by its dispatch', async () => {
    expect((await against([1], 'if (i < 60) { y[i] *= 2; }')).verdict).toBe('pass');
    expect((await against([1], undefined, { ...X, shape: [1000] })).verdict).toBe('pass');
  });
});
