import { expect, test } from 'vitest';
import { elementwise, run, verdicts } from './cases';

/** a = x + 1, b = 2a and c = b + 3, each with the kernel that is given for it. */
function chain(bodies, { unchecked = [] } = {}) {
  const right = { a: 'y[i] = x[i] + 1;', b: 'y[i] = 2 * x[i];', c: 'y[i] = x[i] + 3;' };
  const formulas = { a: 'i + 2', b: '2 * i + 4', c: '2 * i + 7' };
  const names = Object.keys(right);
  const spec = {
    tensors: {
      x: { shape: [40], formula: 'i + 1' },
      ...Object.fromEntries(names.map((name) => [name, { shape: [40] }])),
    },
    stages: names.map((name, at) => ({
      name,
      shader: `${name}.wgsl`,
      bind: { x: names[at - 1] ?? 'x', y: name },
      workgroups: [1],
      expect: unchecked.includes(name) ? {} : { [name]: { ref: { formula: formulas[name] } } },
    })),
  };
  const files = names.map((name) => [`${name}.wgsl`, elementwise(bodies[name] ?? right[name])]);
  return run(spec, Object.fromEntries(files));
}

test('a fault is introduced once and inherited after', async () => {
  const result = await chain({ a: 'y[i] = x[i] - 1;' });
  expect(verdicts(result)).toEqual([
    'a: fail introduced',
    'b: fail inherited',
    'c: fail inherited',
  ]);
  expect(result.firstFailure.tensor).toBe('a');
});

test('a second fault is not hidden by the first', async () => {
  expect(verdicts(await chain({ a: 'y[i] = x[i] - 1;', c: 'y[i] = x[i] + 4;' }))).toEqual([
    'a: fail introduced',
    'b: fail inherited',
    'c: fail introduced',
  ]);
});

test('what an unwritten input spoils is inherited', async () => {
  expect(verdicts(await chain({ a: 'if (i < 30) { y[i] = x[i] + 1; }' }))).toEqual([
    'a: fail introduced',
    'b: fail inherited',
    'c: fail inherited',
  ]);
});

test('after a failure, a stage whose input has no reference has no origin', async () => {
  const result = await chain({ a: 'y[i] = x[i] - 1;' }, { unchecked: ['b'] });
  expect(verdicts(result)).toEqual(['a: fail introduced', 'c: fail']);
});

test('carried state is mended by its reference from the step before', async () => {
  const spec = {
    steps: 4,
    tensors: {
      x: { shape: [8], fill: 'step + 1' },
      y: { shape: [8], fill: 1, state: true },
    },
    stages: [
      {
        name: 'add',
        shader: 'k.wgsl',
        workgroups: [1],
        expect: { y: { ref: { fill: '1 + (step + 1) * (step + 2) / 2' } } },
      },
    ],
  };
  const right = await run(spec, { 'k.wgsl': elementwise('y[i] += x[i];') });
  expect(right.rows.map(({ step, verdict }) => [step, verdict])).toEqual(
    [0, 1, 2, 3].map((step) => [step, 'pass']),
  );
  const wrong = await run(spec, { 'k.wgsl': elementwise('y[i] += x[i] + f32(x[i] == 2);') });
  expect(verdicts(wrong)).toEqual([
    'y: pass',
    'y: fail introduced',
    'y: fail inherited',
    'y: fail inherited',
  ]);
});

test('views of one scratch buffer are mended each by its own reference', async () => {
  const stage = (name, x, formula) => ({
    name,
    shader: `${name}.wgsl`,
    bind: { x, y: name },
    workgroups: [1],
    expect: { [name]: { ref: { formula } } },
  });
  const spec = {
    tensors: {
      x: { shape: [5], formula: 'i + 1' },
      scratch: { shape: [32] },
      a: { view: 'scratch', offset: 3, shape: [5] },
      b: { view: 'scratch', offset: 8, shape: [5] },
    },
    stages: [stage('a', 'x', 'i + 2'), stage('b', 'a', '2 * i + 4')],
  };
  const files = (a) => ({ 'a.wgsl': elementwise(a), 'b.wgsl': elementwise('y[i] = 2 * x[i];') });
  expect((await run(spec, files('y[i] = x[i] + 1;'))).verdict).toBe('pass');
  expect(verdicts(await run(spec, files('y[i] = x[i];')))).toEqual([
    'a: fail introduced',
    'b: fail inherited',
  ]);
});
