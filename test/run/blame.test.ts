import { expect, test } from 'vitest';
import { elementwise, run } from './cases';

const FILES = {
  'double.wgsl': elementwise('y[i] = 2 * x[i];'),
  'triple.wgsl': elementwise('y[i] = 3 * x[i];'),
  'add.wgsl': elementwise('y[i] += x[i];'),
  'add-twice.wgsl': elementwise('y[i] += 2 * x[i];'),
  'clear.wgsl': elementwise('y[i] = 0;', { inputs: [] }),
};
const [X, OUTPUT] = [{ shape: [64], formula: 'i + 1' }, { shape: [64] }];

const stage = (shader, x, y, expectation) => ({
  name: `${shader} into ${y}`,
  shader: `${shader}.wgsl`,
  bind: x ? { x, y } : { y },
  workgroups: [1],
  ...(expectation && { expect: { [y]: expectation } }),
});
const formula = (text, more) => ({ ref: { formula: text }, ...more });

async function origins(spec, tensor, files) {
  const { rows } = await run(spec, { ...FILES, ...files });
  return rows
    .filter((row) => row.tensor === tensor)
    .map(({ verdict, origin }) => (verdict === 'fail' ? origin : verdict));
}

test.each([
  ['double', 'inherited'],
  ['triple', 'introduced'],
])('after a reference that is made of a wrong output, %s is %s', async (last, origin) => {
  const stages = [
    stage('triple', 'x', 'a', formula('2 * x')),
    stage('double', 'a', 'b', formula('2 * a')),
    stage(last, 'b', 'c', formula('8 * x')),
  ];
  const tensors = { x: X, a: OUTPUT, b: OUTPUT, c: OUTPUT };
  expect(await origins({ tensors, stages }, 'c')).toEqual([origin]);
});

test('what a failing row ignores is no reference', async () => {
  const stages = [
    stage('triple', 'x', 'a', formula('2 * x', { ignore: [['32:']] })),
    stage('double', 'a', 'b', formula('4 * x')),
  ];
  expect(await origins({ tensors: { x: X, a: OUTPUT, b: OUTPUT }, stages }, 'b')).toEqual([null]);
});

const SUMS = { x: X, sum: { ...OUTPUT, fill: 0, state: true }, out: OUTPUT };

test('state that a reference kernel checks is carried on by that kernel', async () => {
  const stages = [
    stage('add-twice', 'x', 'sum', { ref: { shader: 'add.wgsl' } }),
    stage('double', 'sum', 'out', formula('2 * (step + 1) * x')),
  ];
  expect(await origins({ steps: 4, tensors: SUMS, stages }, 'out')).toEqual(
    Array(4).fill('inherited'),
  );
});

test('state that was changed after its row has no reference', async () => {
  const stages = [
    stage('add', 'x', 'sum', formula('(step + 1) * x')),
    stage('clear', undefined, 'sum'),
  ];
  expect((await origins({ steps: 4, tensors: SUMS, stages }, 'sum')).slice(2)).toEqual([
    null,
    null,
  ]);
});

test('a wrong slot of a cache is mended for 32 steps, and then blames no stage', async () => {
  const steps = 40;
  const withStep = (body) => `@group(0) @binding(2) var<uniform> at: u32;${elementwise(body)}`;
  const files = {
    'append.wgsl': withStep('y[64 * at + i] = x[i] + f32(at == 1);'),
    'total.wgsl': withStep(
      'var s = 0.0; for (var k = 0u; k <= at; k++) { s += x[64 * k + i]; } y[i] = s;',
    ),
  };
  const stages = [
    stage('append', 'x', 'cache', { slice: ['step'], ref: 'x' }),
    stage('total', 'cache', 'out', formula('(step + 1) * x')),
  ].map((each) => ({ ...each, bind: { ...each.bind, at: 'step' } }));
  const tensors = { x: X, cache: { shape: [steps, 64], state: true }, out: OUTPUT };
  expect(await origins({ steps, tensors, stages }, 'out', files)).toEqual([
    'pass',
    ...Array(33).fill('inherited'),
    ...Array(6).fill(null),
  ]);
});
