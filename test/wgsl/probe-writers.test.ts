import { describe, expect, test } from 'vitest';
import { lineValues, viewOfResult, writerText } from '../../src/core/protocol/trace-view';
import { readValues } from '../../src/core/tensor/read';
import { rankStores } from '../../src/core/wgsl/probe/writers';
import { probeApi } from '../../src/main/engine/rewritten/probe';
import { launchesOf, Session } from '../../src/main/engine/run/session';
import { context, writeCase } from '../run/cases';
import { lineWith, QUICK } from './launches';

const api = probeApi(context);

const kernel = (body, type = 'array<f32>', head = '') => `${head}
@group(0) @binding(0) var<storage, read_write> y: ${type};
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
${body}
}`;

const ANY_ROW = { y: { ref: { formula: 'i + 1' } } };

const caseOf = (text, y = {}, workgroups = 1) =>
  writeCase(
    {
      tensors: { y: { shape: [8], fill: 0, ...y } },
      stages: [{ name: 'only', shader: 'k.wgsl', workgroups: [workgroups], expect: ANY_ROW }],
    },
    { 'k.wgsl': text },
  );

const probe = (path, index, more = {}) =>
  api.probe({ ...QUICK, case: path, element: { tensor: 'y', index: [index] }, ...more });

const shown = (result) =>
  lineValues(result, result.trace, viewOfResult(result, result.trace)).map(({ parts }) =>
    parts.join(' '),
  );

const firstId = ({ writers }) => writers[0].invocation.global[0];

/** What the kernel as written leaves in y. */
async function plainRun(path, more = {}) {
  const request = { ...QUICK, case: path, ...more };
  const session = new Session(context, request, new AbortController().signal);
  const [{ outputs }] = launchesOf(await session.blueprint());
  return readValues((await session.evaluation().one([...outputs.values()][0])).tensor);
}

describe('more stores than a log holds:', () => {
  test('the last of one invocation is found', async () => {
    const text = kernel('for (var k = 0; k < 9000; k++) { y[i] += 1; }\ny[i] *= -1;');
    const result = await probe(caseOf(text), 2);
    expect(result.writers[0]).toMatchObject({ line: lineWith(text, '*='), stored: '-9000' });
    expect(result.findings).toEqual([]);
  });

  test('an earlier store of the same value is not taken for the last', async () => {
    const text = kernel('for (var k = 0; k < 9000; k++) { y[i] = 3; }\ny[i] = 1 + 2;');
    expect((await probe(caseOf(text), 2)).writers[0].line).toBe(lineWith(text, '1 + 2'));
  });

  test('of racing invocations, the one whose value stayed is named', async () => {
    const path = caseOf(kernel('y[0] = f32(i + 7);'), {}, 5000);
    const [held] = await plainRun(path);
    const result = await probe(path, 0);
    expect(firstId(result)).toBe(held - 7);
    expect(result.holds).toBe(String(held));
  });
});

test('invocations that store one value are not put in an order', async () => {
  const text = writerText(await probe(caseOf(kernel('y[0] = 5;')), 0));
  expect(text).toContain('stored the same value');
  expect(text).not.toContain('last');
});

test.each(['swiftshader', 'lavapipe'])(
  'a store out of bounds is named just where %s moves it to the element',
  async (name) => {
    const path = caseOf(kernel('y[i] = f32(10 + i);'), { shape: [3] });
    const held = (await plainRun(path, { adapter: { name } }))[2];
    const result = await probe(path, 2, { adapter: { name } });
    expect(firstId(result)).toBe(held - 10);
    expect(writerText(result).includes('out of bounds')).toBe(held === 13);
  },
);

test('an index past an inner array is followed to where it is clamped', async () => {
  const text = kernel('if (i == 3) { y[0][i + 2] = 6; }', 'array<array<f32, 4>>');
  const path = caseOf(text);
  expect((await plainRun(path))[3]).toBe(6);
  expect((await probe(path, 3)).writers).toMatchObject([{ outOfBounds: true, stayed: true }]);
  expect((await probe(path, 5)).writers).toEqual([]);
});

test('a writer with another value than the element is not presented as its cause', async () => {
  const result = await probe(caseOf(kernel('y[i] = 2;')), 0);
  const store = { site: 0, visitId: 0, group: 0, local: 0, effect: 0, isInBounds: true };
  const element = { dtype: 'u32', before: new Uint8Array(4), held: Uint8Array.of(9, 0, 0, 0) };
  const stores = [9, 8].map((bits) => ({ ...store, bits }));
  const ranked = rankStores({ stores, matches: [stores[0]], others: [] }, element);
  const writers = ranked.map((it) => ({ ...result.writers[0], ...it }));
  expect(writerText({ ...result, holds: '9', writers })).toMatch(/stored 8 .* holds 9/);
});

test.each([
  ['a vector', 'array<vec4f>', '', 'vec4f(1, 2, 3, 4)', {}, 2, '3'],
  ['a matrix', 'array<mat2x3f>', '', 'mat2x3f(1, 2, 3, 4, 5, 6)', {}, 5, '5'],
  ['padding', 'array<mat2x3f>', '', 'mat2x3f(1, 2, 3, 4, 5, 6)', {}, 3, undefined],
  [
    'a struct',
    'array<S>',
    'struct S { a: f32, b: array<vec2f, 3> }',
    'S(1, array(vec2f(2, 3), vec2f(4, 5), vec2f(6, 7)))',
    {},
    5,
    '5',
  ],
  ['a word', 'array<u32>', '', '0x04fe0201', { dtype: 'i8' }, 2, '-2'],
  ['halves', 'array<vec2<f16>>', 'enable f16;', 'vec2<f16>(1, 2.5)', { dtype: 'f16' }, 1, '2.5'],
])("an element's value is found within %s", async (_, type, head, value, y, index, stored) => {
  const path = caseOf(kernel(`if (i == 0) { y[i] = ${value}; }`, type, head), y);
  const result = await probe(
    path,
    index,
    head.includes('f16') && { adapter: { name: 'lavapipe' } },
  );
  expect(result.writers).toMatchObject(stored ? [{ stored, stayed: true }] : []);
  expect(result.findings).toEqual([]);
});

test('a store to a swizzle reaches just the components that it names', async () => {
  const path = caseOf(kernel('if (i == 0) { y[i].wy = vec2f(4, 2); }', 'array<vec4f>'));
  expect((await probe(path, 1)).writers).toMatchObject([{ stored: '2', stayed: true }]);
  expect((await probe(path, 2)).writers).toEqual([]);
});

test('of an element wider than the stores, no writer is called the last', async () => {
  const path = writeCase(
    {
      tensors: { y: { shape: [2], dtype: 'i64' }, words: { view: 'y', dtype: 'u32', shape: [4] } },
      stages: [
        { name: 'only', shader: 'k.wgsl', workgroups: [1], bind: { y: 'words' }, expect: ANY_ROW },
      ],
    },
    { 'k.wgsl': kernel('y[i] = 1;', 'array<u32>') },
  );
  expect(writerText(await probe(path, 0))).toContain('Which was last is not known');
});

describe('atomics:', () => {
  const atomics = (body, dtype = 'u32', fill = 0) =>
    caseOf(kernel(body, `array<atomic<${dtype === 'i32' ? dtype : 'u32'}>>`), { dtype, fill });
  /** The barriers put the invocations in the order 0, 1, 2, 3. */
  const inTurn = (call) =>
    `for (var k = 0u; k < 4; k++) {\nif (k == i) { ${call}; }\nstorageBarrier();\n}`;

  test.each([
    ['atomicMax(&y[0], array(4, 9, 2, 9)[i])', 1, '9 (was 4)'],
    ['atomicMin(&y[0], array(-4, -2, -7, 1)[i])', 2, '-7 (was -4)'],
    ['atomicAdd(&y[0], array(4, 9, 2, 0)[i])', 2, '15 (was 13)'],
    ['atomicSub(&y[0], 2)', 3, '-8 (was -6)'],
    ['atomicOr(&y[0], array(1, 6, 2, 4)[i])', 1, '7 (was 1)'],
    ['atomicXor(&y[0], array(1, 6, 2, 0)[i])', 2, '5 (was 7)'],
    ['atomicExchange(&y[0], i32(i) + 5)', 3, '8 (was 7)'],
    ['atomicStore(&y[0], i32(i) + 5)', 3, '8'],
    ['_ = atomicCompareExchangeWeak(&y[0], 0, i32(i) + 5)', 0, '5 (was 0)'],
  ])('%s', async (call, writer, value) => {
    const result = await probe(atomics(inTurn(call), 'i32'), 0);
    expect(firstId(result)).toBe(writer);
    expect(shown(result)).toContain(`y[0] = ${value}`);
  });

  test('a byte of a word belongs to the atomic that changed it', async () => {
    const result = await probe(atomics('atomicAnd(&y[0], ~(3u << (8 * i)));', 'u8', 7), 2);
    expect(result.writers).toMatchObject([{ invocation: { global: [2, 0, 0] }, stored: '4' }]);
  });

  test('where all lose, none is said to have written', async () => {
    const result = await probe(atomics('atomicMax(&y[0], i);', 'u32', 50), 0);
    expect(writerText(result)).toContain('No invocation of this stage changed y[0]');
    expect(shown(result)).toContain('y[0] = 50 (unchanged)');
  });

  test('one in the condition of a loop is shown once, in its own check', async () => {
    const path = atomics('if (i == 0) {\nwhile (atomicAdd(&y[0], 1) < 2) {}\n}');
    expect(shown(await probe(path, 0))).toContain('check 3 of 3 y[0] = 3 (was 2)');
  });

  test('the last of a sum is said to be that of one run', async () => {
    const { findings } = await probe(atomics('atomicAdd(&y[0], 1);'), 0);
    expect(findings[0].message).toContain('may vary');
  });
});

describe('the stage:', () => {
  const files = { 'k.wgsl': kernel('y[i] = K;', 'array<f32>', 'override K: f32;') };
  const stage = (name, K, workgroups, more = {}) => ({
    name,
    shader: 'k.wgsl',
    workgroups: [workgroups],
    overrides: { K },
    expect: ANY_ROW,
    ...more,
  });
  const head = { head: { tensor: 'y', slice: ['0:2'], ref: { formula: 'i + 1' } } };
  const twoStages = (more) =>
    writeCase(
      {
        tensors: { y: { shape: [12] } },
        stages: [stage('wide', 1, 2, { expect: head }), stage('narrow', 2, 1, more)],
      },
      files,
    );

  test.each([
    ['y', 1, {}, 'narrow', '2'],
    ['y', 6, {}, 'wide', '1'],
    ['y', 6, { pass: 0 }, 'wide', '1'],
    ['y', 10, {}, 'narrow', undefined],
    ['head', 1, {}, 'wide', '1'],
  ])('%s[%i] with %j leads to %s', async (tensor, index, more, name, holds) => {
    const element = { tensor, index: [index] };
    expect(await probe(twoStages(), 0, { element, ...more })).toMatchObject({ stage: name, holds });
  });

  test('one that is named is kept, and points to the writer', async () => {
    expect(await probe(twoStages(), 6, { stage: 'narrow' })).toMatchObject({
      stage: 'narrow',
      writers: [],
      findings: [{ message: 'y[6] is as stage "wide" left it.' }],
    });
  });

  test.each([
    [[2, 1], 1, 'The last pass of this stage to write y[6] is pass 0.'],
    [[1, 2], 0, 'The last pass of this stage to write y[6] is pass 1.'],
    [[1, 1], 1, 'y[6] is as stage "wide" left it.'],
  ])('of passes with %j workgroups, pass %i points to the writer', async (sizes, pass, message) => {
    const passes = sizes.map((size) => ({ workgroups: [size] }));
    const result = await probe(twoStages({ passes }), 6, { stage: 'narrow', pass });
    expect(writerText(result)).toBe(`No invocation of pass ${pass} wrote y[6].`);
    expect(result.findings).toMatchObject([{ message }]);
  });

  test('a store from before a set is not the writer', async () => {
    expect(await probe(twoStages({ set: { y: { fill: 1 } } }), 6)).toMatchObject({
      stage: 'narrow',
      writers: [],
      findings: [],
    });
  });
});
