import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { Observer } from '../../src/core/wgsl/coverage';
import { KernelscopeError } from '../../src/core/errors';
import { Runner } from '../../src/main/engine/gpu/runner';
import { mutateApi } from '../../src/main/engine/mutate';
import {
  context,
  DOUBLE,
  doubling,
  elementwise,
  kernelscope,
  shipped,
  writeCase,
} from '../run/cases';
import { shaderOf } from '../wgsl/shaders';

const mutate = (path, request = {}, variant = {}) =>
  mutateApi(context).mutate({ cases: [{ case: path, trusted: true, variant }], ...request });

const beside = (path, name) => join(dirname(path), name);
const onLines = (path, first, last = first) => ({
  only: [{ file: beside(path, 'k.wgsl'), first, last }],
});
const fates = ({ mutants }) =>
  Object.fromEntries(mutants.map((it) => [it.description, it.killedBy ?? it.status]));
const survivors = ({ mutants }) =>
  Object.fromEntries(
    mutants.filter((it) => it.status === 'survived').map((it) => [it.description, it.explanation]),
  );

const GUARD = 'i >= arrayLength(&y)';
const WHOLE_GROUP = { params: { N: 64 } };

test('rows kill wrong numbers, and the sanitizer a dropped guard', async () => {
  const report = await mutate(writeCase(doubling(), DOUBLE));
  expect(fates(report)).toMatchObject({
    '2 * x[i] → 2 + x[i]': 'double/y',
    'drop y[i] = 2 * x[i];': 'double/y',
    [`${GUARD} → false`]: 'out-of-bounds',
  });
  expect(report.verdict).toBe('pass');
});

test('a survivor says what the inputs lack', async () => {
  const body = `var sum = 0.0;
  for (var k = 0u; k < arrayLength(&x) / 64u; k++) { sum += x[i]; }
  if (x[i] < 0.0) {
    sum = -sum;
  }
  y[i] = 2 * sum;`;
  const path = writeCase(doubling(WHOLE_GROUP), { 'k.wgsl': elementwise(body) });
  const report = await mutate(path, onLines(path, 7, 12));
  expect(survivors(report)).toMatchObject({
    [`${GUARD} → false`]: 'The condition was always false.',
    'x[i] < 0.0 → x[i] <= 0.0': 'The two sides of the comparison were never equal.',
    'drop sum = -sum;': 'The line never ran.',
    'sum += x[i] → sum = x[i]': 'The loop never made a second iteration.',
  });
  expect(report.coverage).toEqual([
    { file: beside(path, 'k.wgsl'), ran: [8, 9, 10], missed: [7, 11] },
  ]);
  expect(report.verdict).toBe('fail');
});

test('a dropped barrier dies of its race, though one subgroup hides it', async () => {
  const kernel = `var<workgroup> staged: array<f32, 4>;
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  staged[3 - i] = f32(8 - 2 * i);
  workgroupBarrier();
  y[i] = staged[i];
}`;
  const path = writeCase(doubling({ params: { N: 4 } }), { 'k.wgsl': kernel });
  expect(fates(await mutate(path, onLines(path, 5)))).toEqual({
    'drop workgroupBarrier();': 'race',
  });
});

test('a waiver of writers that agree does not excuse a dropped barrier', async () => {
  const kernel = `var<workgroup> two: f32;
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  two = 2;
  workgroupBarrier();
  y[i] = two * f32(i + 1);
}`;
  const reportWith = (...races) => {
    const waive = races.map((lines) => ({ kind: 'race', reason: 'All store 2.', ...lines }));
    const path = writeCase({ ...doubling({ params: { N: 4 } }), waive }, { 'k.wgsl': kernel });
    return mutate(path, onLines(path, 5));
  };
  expect(fates(await reportWith({ line: 4 }))).toEqual({ 'drop workgroupBarrier();': 'race' });
  expect(survivors(await reportWith({ line: 4 }, { line: 4, otherLine: 6 }))).toEqual({
    'drop workgroupBarrier();':
      'No checked value moved past its limit without it. The sanitizer finds only races that the case waives.',
  });
});

test.each(['lavapipe', 'swiftshader'])('an endless loop dies on %s', async (name) => {
  const body =
    'var k = arrayLength(&x); y[i] = 2 * x[i];\nwhile (k > 0u) { y[i] = 2 * x[i]; k /= 2u; }';
  const path = writeCase(doubling(), { 'k.wgsl': elementwise(body) });
  const cases = [{ case: path, adapter: { name } }];
  const { mutants } = await mutateApi(context).mutate({ cases, ...onLines(path, 9) });
  expect(mutants.find((it) => it.description === 'k > 0u → k >= 0u')).toMatchObject({
    killedBy: 'timeout',
    explanation: expect.stringContaining('The loop on line 9 was still going'),
  });
});

test('a machine that stalls kills no survivor', async () => {
  const { watched } = Runner.prototype;
  let stalls = 0;
  // Every call on the short timeout runs out of time.
  const spy = vi
    .spyOn(Runner.prototype, 'watched')
    .mockImplementation(function (deadline, describe, call) {
      if (deadline.timeoutSeconds === 100 || deadline.timeoutSeconds >= 2000)
        return watched.call(this, deadline, describe, call);
      stalls++;
      this.close();
      return Promise.reject(new KernelscopeError({ kind: 'timeout', message: 'Stalled.' }));
    });
  const path = writeCase(doubling(WHOLE_GROUP), DOUBLE);
  const cases = [{ case: path, timeoutSeconds: 100 }];
  const report = await mutateApi(context).mutate({ cases, ...onLines(path, 7) });
  spy.mockRestore();
  expect(stalls).toBe(2);
  expect(Object.values(fates(report))).toEqual(['survived', 'survived']);
});

test('a mutant that does not compile is invalid, and no kill', async () => {
  const body = 'const LAST = 1u;\ny[i] = x[i] * vec2f(2)[LAST];';
  const path = writeCase(doubling(), { 'k.wgsl': elementwise(body) });
  const { mutants } = await mutate(path, onLines(path, 8));
  expect(mutants).toMatchObject([
    { status: 'invalid', killedBy: null, explanation: expect.stringContaining('out of bounds') },
  ]);
});

test('a fault in code that the reference kernel shares moves both sides, and survives', async () => {
  const files = {
    'shared.wgsl': 'fn twice(v: f32) -> f32 { return 2.0 * v; }',
    'k.wgsl': `#include "shared.wgsl"${elementwise('y[i] = twice(x[i]);')}`,
    'naive.wgsl': `#include "shared.wgsl"${elementwise('y[i] = twice(x[i] * 1.0);')}`,
  };
  const path = writeCase(
    doubling({ stage: { expect: { y: { ref: { shader: 'naive.wgsl' } } } } }),
    files,
  );
  const report = await mutate(path, { only: [{ file: beside(path, 'shared.wgsl') }] });
  expect(survivors(report)['2.0 * v → 4.0 * v']).toContain('moves both sides');
});

test('a case that fails by itself tests no mutant, and does not pass', async () => {
  const report = await mutate(writeCase(doubling(), { 'k.wgsl': elementwise('y[i] = 3 * x[i];') }));
  expect(report).toMatchObject({ verdict: 'fail', mutants: [], findings: [{ kind: 'vacuous' }] });
});

test('printed waivers hold once they have reasons, outlive edits, and go stale', () => {
  const path = writeCase(doubling(WHOLE_GROUP), DOUBLE);
  const kernel = beside(path, 'k.wgsl');
  const printed = kernelscope(['mutate', path, '--only', `${kernel}:7`, '--waivers']);
  expect(printed.status).toBe(1);
  const [waivers] = /^waive:\n( {2}- .*\n)+/m.exec(printed.stdout);
  const text = readFileSync(path, 'utf8');
  writeFileSync(path, text + waivers);
  expect(kernelscope(['mutate', path]).stderr).toContain('waive[0].reason');

  writeFileSync(path, text + waivers.replaceAll(/reason: ['"]{2}/g, 'reason: N is whole groups'));
  writeFileSync(kernel, `// A new first line.\n${DOUBLE['k.wgsl'].replace(' >= ', '>=')}`);
  const waived = kernelscope(['mutate', path, '--only', `${kernel}:8`, '--json']);
  expect(waived.status).toBe(0);
  expect(waived.json).toMatchObject({
    mutants: [],
    waived: [{ line: 8 }, { line: 8 }],
    findings: [],
  });

  expect(kernelscope(['mutate', path, '--only', `${kernel}:8`, '--set', 'N=65']).stdout).toContain(
    'This waiver is stale: its mutant is killed by',
  );
  writeFileSync(kernel, DOUBLE['k.wgsl'].replace(GUARD, '!(i < arrayLength(&y))'));
  expect(kernelscope(['mutate', path, '--only', `${kernel}:7`]).stdout).toContain(
    'has no such mutant',
  );
});

test('the cases of a folder kill together, and shards divide the mutants', async () => {
  const path = writeCase(doubling(WHOLE_GROUP), {
    ...DOUBLE,
    'ragged.case.yaml': stringify({ version: 1, ...doubling() }),
  });
  const [whole, ...shards] = [[], ['--shard', '1/2'], ['--shard', '2/2']].map(
    (flags) => kernelscope(['mutate', dirname(path), '--json', ...flags]).json,
  );
  expect(whole.verdict).toBe('pass');
  expect(shards.flatMap(({ mutants }) => mutants)).toHaveLength(whole.mutants.length);
  expect({ ...fates(shards[0]), ...fates(shards[1]) }).toEqual(fates(whole));
  expect((await mutate(path, onLines(path, 7))).verdict).toBe('fail');
  expect((await mutate(path, { ...onLines(path, 7), withSiblings: true })).verdict).toBe('pass');
});

test('a selection with no mutant is an error', async () => {
  const path = writeCase(doubling(), DOUBLE);
  expect((await mutate(path, onLines(path, 1))).verdict).toBe('error');
});

test('without its boundary input, the moe case lets exactly the boundary mutant live', async () => {
  const path = shipped('fixtures/moe/card-sum.case.yaml');
  // The include that raises faults is shared, and the folder's other case completes its check.
  const file = shipped('shaders/moe/card-sum.wgsl');
  const params = { SLOTS: 9 };
  const without = await mutate(
    path,
    { only: [{ file }] },
    { params: { ...params, BOUNDARY: false } },
  );
  expect(survivors(without)).toEqual({
    'place < args.cards → place <= args.cards': 'The two sides of the comparison were never equal.',
  });
  const { line } = without.mutants.find(({ status }) => status === 'survived');
  const withIt = await mutate(path, { only: [{ file, first: line, last: line }] }, { params });
  expect(withIt.verdict).toBe('pass');
}, 600_000);

test('a loop with a constant header is counted only if it could pass the limit', async () => {
  const launches = async (header) => {
    const text = `override N = 9u; @compute @workgroup_size(1) fn main() { var j = 0u; for (${header}) {} }`;
    const limits = { maxStorageBuffersPerShaderStage: 8, maxStorageBufferBindingSize: 2 ** 27 };
    const dispatch = {
      shader: shaderOf(text),
      entry: 'main',
      overrides: { N: 2000 },
      workgroups: [1, 1, 1],
      bindings: [],
      limits,
    };
    return (
      await new Observer(dispatch, 1000).observe(
        async (_, { readBytes }) => new Uint8Array(readBytes),
      )
    ).length;
  };
  expect(await launches('var i = 0u; i < N; i += 4')).toBe(0);
  for (const header of [
    'var i = 0u; i < N; i++',
    'var i = 0u; i < j; i++',
    'var i = 0u; i < 8; i += 0',
    'var i = 0u; i < 8; j += i',
    'var i = 0xfffffff0u; i <= 0xffffffffu; i++',
    'var i = 2e7f; i < 20000008; i += 1',
  ])
    expect(await launches(header), header).toBe(1);
});
