import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { doubling, DOUBLE, elementwise, kernelscope, writeCase } from '../run/cases';

const call = (command, path, ...words) =>
  kernelscope([command, path, ...words, '--json'], { cwd: dirname(path) });
const said = ({ findings }) => findings.map(({ kind, message }) => `${kind}: ${message}`);

test('a stage that no row checks is noted, and another kernel in it earns no time', () => {
  const spec = doubling({ tensors: { z: { shape: ['N'] } } });
  spec.stages.push({ name: 'aside', shader: 'other.wgsl', bind: { y: 'z' }, workgroups: [2] });
  const path = writeCase(spec, {
    ...DOUBLE,
    'other.wgsl': elementwise('y[i] = x[i];'),
    'lazy.wgsl': elementwise('y[i] = 0;'),
  });
  const plain = call('run', path);
  expect([plain.status, ...said(plain.json)]).toEqual([
    0,
    'note: No row checks what stage "aside" stores.',
  ]);
  const timed = call('bench', path, '--stage', 'aside', '--against', 'lazy.wgsl');
  expect(timed).toMatchObject({ status: 1, json: { stages: [], findings: [{ kind: 'vacuous' }] } });
});

test("a kernel is timed against the case's reference kernel", () => {
  const spec = doubling({ stage: { expect: { y: { ref: { shader: 'naive.wgsl' } } } } });
  const path = writeCase(spec, { ...DOUBLE, 'naive.wgsl': elementwise('y[i] = x[i] + x[i];') });
  const { status, json } = call('bench', path, '--against', join(dirname(path), 'naive.wgsl'));
  expect([status, json.against.ratios.length]).toEqual([0, 1]);
});

test.each([
  ['y[i] = x[i] * x[i];', 0, 'inconclusive'],
  ['y[i] = select(x[i] * x[i], 7, i % 2 == 1 && abs(x[i]) > 100);', 1, 'fail'],
])(
  'where hard inputs overflow half of the reference, %s is judged on the rest',
  (body, status, verdict) => {
    const spec = doubling({
      tensors: { x: { shape: ['N'], random: 'normal' } },
      stage: {
        expect: {
          y: { ref: { formula: 'i % 2 == 0 && abs(x) > 100 ? inf : f32(min(x * x, 1e30))' } },
        },
      },
    });
    const kernel = elementwise(`${body} y[i] = min(y[i], 1e30);`);
    const swept = call('sweep', writeCase(spec, { 'k.wgsl': kernel }), '--hard', 'huge');
    expect([swept.status, swept.json.points.at(-1).verdict]).toEqual([status, verdict]);
  },
);

test('a sweep says at how many points a row was skipped', () => {
  const spec = doubling();
  spec.stages[0].expect.small = { tensor: 'y', ref: { formula: 'x + x' }, when: 'N <= 100' };
  const { json } = call('sweep', writeCase(spec, DOUBLE), '--over', 'N=100..102');
  expect(said(json)).toEqual([
    expect.stringMatching(/^note: At 2 of 3 points: Row "double\/small" is skipped/),
  ]);
});
