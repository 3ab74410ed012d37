import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { authoringApi } from '../../src/main/engine/authoring';
import { npyFile, zipFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { context, elementwise, kernelscope, runPath, shipped } from '../run/cases';

const engine = authoringApi(context);

const ramp = (map = (x) => x, count = 150) => Array.from({ length: count }, (_, i) => map(i + 1));
const f32 = (values, shape = [values.length]) => npyFile('<f4', shape, Float32Array.from(values));
const [X, TWICE] = [f32(ramp()), f32(ramp((x) => 2 * x))];

/** Proposes a case for the kernel and these dumps, in their order, and edits it as the form does. */
async function start(kernel, dumps, options = {}) {
  const root = folderWith({ 'k.wgsl': kernel, ...dumps });
  const paths = Object.keys(dumps).map((name) => join(root, name));
  const offered = paths.filter((path) => !path.includes('later'));
  const { path, text } = await engine.proposeCase({
    kernel: join(root, 'k.wgsl'),
    dumps: offered,
    ...options,
  });
  const request = () => ({
    case: path,
    texts: { [path]: draft.text },
    dumps: offered,
    stage: 0,
    pass: 0,
  });
  const draft = {
    text,
    root,
    spec: () => parse(draft.text),
    stage: () => parse(draft.text).stages[0],
    run: () => runPath(path, request()),
    verdict: async () => (await draft.run()).verdict,
    fields: async (state?) =>
      (await engine.caseForm(request())).fields.filter(
        (field) => field.state === (state ?? field.state),
      ),
    labels: async (state) => (await draft.fields(state)).map(({ label }) => label),
    edit: async (change) => (draft.text = await engine.editCase(request(), change)),
    async set(name, value) {
      const field = (await draft.fields()).find(({ label, about }) =>
        [label, `${label} ${about}`].includes(name),
      );
      await draft.edit({ values: [{ path: field.path, text: value }] });
    },
  };
  return draft;
}

const DOUBLE = elementwise('y[i] = 2 * x[i];').replace('storage, read>', 'storage, read_write>');
const IN_PLACE = elementwise('y[i] *= 2;', { inputs: [] });

describe('dumps are matched', () => {
  test('by name in any order, which is no guess', async () => {
    const draft = await start(DOUBLE, { 'y.npy': TWICE, 'X.npy': X });
    expect(draft.spec().tensors).toEqual({ x: 'X.npy', y: { dtype: 'f32', shape: [150] } });
    expect(draft.stage().expect).toEqual({ y: { ref: 'y.npy' } });
    expect(await draft.labels('guess')).toEqual(['workgroups']);
    expect(await draft.verdict()).toBe('pass');
  });

  test.each([
    ['their order', { 'a.npy': X, 'b.npy': TWICE }],
    ['a word such as expected', { 'expected.npy': TWICE, 'a.npy': X }],
    ['a longer name', { 'blk0.y.npy': TWICE, 'blk0.x.npy': X }],
    ['type', { 'ids.npy': npyFile('<i4', [2], Int32Array.of(1, 2)), 'a.npy': X, 'b.npy': TWICE }],
    [
      'reading raw bytes',
      { 'x.bin': Float32Array.from(ramp()), 'y.bin': Float32Array.from(ramp((x) => 2 * x)) },
    ],
  ])('by %s, as a guess', async (_, dumps) => {
    const draft = await start(DOUBLE, dumps);
    expect(await draft.labels('guess')).toEqual(['x', 'y', 'workgroups']);
    expect(await draft.verdict()).toBe('pass');
  });

  test('out of a container, with its scalars for uniforms', async () => {
    const kernel = `@group(1) @binding(0) var<uniform> gain: f32;${elementwise('y[i] = gain * x[i];')}`;
    const archive = zipFile([
      { name: 'y.npy', data: TWICE },
      { name: 'gain.npy', data: f32([2], []) },
      { name: 'x.npy', data: X },
    ]);
    const draft = await start(kernel, { 'all.npz': archive });
    expect(draft.spec().tensors.x).toBe('all.npz#x');
    expect(draft.stage().bind).toEqual({ gain: 2 });
    expect(await draft.verdict()).toBe('pass');
  });

  test('with a cast that is written down and marked, while a reference keeps its precision', async () => {
    const f64 = (values) => npyFile('<f8', [150], Float64Array.from(values));
    const draft = await start(DOUBLE, { 'x.npy': f64(ramp()), 'y.npy': f64(ramp((x) => 2 * x)) });
    expect(draft.text).toContain('x: { from: x.npy, cast: f32 } # guess: it holds f64');
    expect(draft.stage().expect.y.ref).toBe('y.npy');
    expect(await draft.verdict()).toBe('pass');
  });

  test.each([
    [{ 'y_after.npy': TWICE, 'y_before.npy': X }],
    [{ 'y_ref.npy': TWICE, 'y.npy': X }],
    [{ 'a.npy': X, 'b.npy': TWICE }],
  ])('as before and after for a binding in place: %#', async (dumps) => {
    expect(await (await start(IN_PLACE, dumps)).verdict()).toBe('pass');
  });
});

describe("the kernel's own output beside the reference", () => {
  const TRIPLE = elementwise('y[i] = 3 * x[i];');
  const THRICE = f32(ramp((x) => 3 * x));

  test.each([
    ['y_out.npy', 'y_ref.npy', false],
    ['y.npy', 'y_expected.npy', false],
    ['got/y.npy', 'ref/y.npy', false],
    ['y_out.npy', 'y_torch_ref.npy', true],
    ['y_out.npy', 'expected.npy', true],
    ['out.npy', 'ref.npy', true],
    ['y_gpu.npy', 'y_cpu.npy', true],
    ['y_result.npy', 'y_after.npy', true],
  ])('%s gives way to %s, in any order', async (own, trusted, isGuess) => {
    const dumps = [
      [own, THRICE],
      [trusted, TWICE],
    ];
    for (const order of [dumps, dumps.toReversed()]) {
      const draft = await start(TRIPLE, { 'x.npy': X, ...Object.fromEntries(order) });
      expect(draft.stage().expect.y.ref).toBe(trusted);
      expect(draft.text.includes(`${trusted} # guess`)).toBe(isGuess);
      expect(await draft.verdict()).toBe('fail');
    }
  });

  test.each([
    ['y_out.npy', 'y_result.npy'],
    ['y_ref.npy', 'y_golden.npy'],
    ['y_out.npy', 'y.npy'],
  ])('%s beside %s is a guess that names the other', async (one, other) => {
    const draft = await start(TRIPLE, { 'x.npy': X, [one]: THRICE, [other]: TWICE });
    expect(draft.text).toContain(`${one} # guess: ${other} could be the reference too`);
  });
});

test.each([
  ['a reference', DOUBLE, { 'x.npy': X }, 'expect.y.ref'],
  ['an input', DOUBLE, { 'y.npy': TWICE }, 'tensors.x'],
  ['the after of a binding in place', IN_PLACE, { 'y.npy': X }, 'expect.y.ref'],
  ['a macro', DOUBLE.replace('2 *', 'GAIN *'), { 'x.npy': X, 'y.npy': TWICE }, 'defines.GAIN'],
  [
    'a macro that an #error asks for',
    `#ifndef GAIN\n#error Define it.\n#endif${DOUBLE.replace('2 *', 'GAIN *')}`,
    { 'x.npy': X, 'y.npy': TWICE },
    'defines.GAIN',
  ],
  [
    'an override',
    `override g: f32;${DOUBLE.replace('2 *', 'g *')}`,
    { 'x.npy': X, 'y.npy': TWICE },
    'overrides.g',
  ],
  [
    'an entry point',
    `${DOUBLE.replace('main', 'one')}\n@compute @workgroup_size(1) fn two() {}`,
    { 'x.npy': X, 'y.npy': TWICE },
    'entry',
  ],
])(
  '%s that is missing is a marked line, and stops the run there',
  async (_, kernel, dumps, key) => {
    const draft = await start(kernel, dumps);
    const { verdict, findings } = await draft.run();
    expect([verdict, findings.length]).toEqual(['error', 1]);
    expect(findings[0].message).toContain(`${key}: it is still to be filled in`);
    expect(draft.text.split('\n')[findings[0].line - 1]).toContain('??? # missing: ');
  },
);

const HOSTED = `#ifdef TYPE_F32
#define T f32
#elif defined(TYPE_I32)
#define T i32
#endif
struct P { offset_src: u32, stride_src1: u32, ne0: u32, bias: f32 }
@group(0) @binding(0) var<storage, read_write> src: array<T>;
#ifndef INPLACE
@group(0) @binding(1) var<storage, read_write> dst: array<T>;
#else
#define dst src
#endif
@group(0) @binding(2) var<uniform> p: P;
@compute @workgroup_size(WG)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  workgroupBarrier();
  for (var column = lane; column < p.ne0; column += WG) {
    let at = p.offset_src + row.x * p.stride_src1 + column;
#ifdef DOUBLE
    let value = 2 * src[at];
#elif defined(SQUARE)
    let value = src[at] * src[at];
#endif
    dst[at] = value + T(p.bias);
  }
}`;
const GRIDS = {
  'src.npy': f32(ramp(), [3, 50]),
  'dst.npy': f32(
    ramp((x) => 2 * x),
    [3, 50],
  ),
};

describe('a kernel that its host completes', () => {
  async function completed() {
    const draft = await start(HOSTED, GRIDS);
    expect(await draft.labels('missing')).toEqual(['WG', 'value', 'bias']);
    await draft.set('WG', '16');
    await draft.set('value', 'DOUBLE');
    await draft.set('bias', '0.0');
    return draft;
  }

  test('is asked for no more than its dumps leave open', async () => {
    const draft = await completed();
    expect(draft.stage().defines).toEqual({ WG: 16, TYPE_F32: true, INPLACE: false, DOUBLE: true });
    expect(draft.text).toMatch(/^ {8}bias: 0\.0$/m);
    expect((await draft.fields()).find(({ label }) => label === 'stride_src1')).toMatchObject({
      text: 'src.stride[-2]',
      result: '50',
    });
    expect(await draft.verdict()).toBe('pass');
  });

  test('follows a switch that moves its bindings, and keeps what the user wrote', async () => {
    const draft = await completed();
    draft.text = draft.text
      .replace('version: 1', 'version:   1 # Mine.')
      .replace(/ne0: .*/, 'ne0: 50 # Counted.');
    await draft.set('INPLACE', 'true');
    expect(draft.spec().tensors).toEqual({ src: 'src.npy' });
    expect(draft.stage().expect).toEqual({ src: { ref: 'dst.npy' } });
    expect(draft.text).toMatch(/version: {3}1 # Mine\.[^]*ne0: 50 # Counted\./);
    expect(await draft.verdict()).toBe('pass');
  });

  test('keeps a tensor that the user wrote while a switch leaves it unbound', async () => {
    const draft = await completed();
    await draft.set('dst output', '{ shape: [3, 50], fill: 7 }');
    await draft.set('INPLACE', 'true');
    expect(draft.spec().tensors.dst).toEqual({ shape: [3, 50], fill: 7 });
  });

  test('marks a field again when it is emptied', async () => {
    const draft = await completed();
    await draft.set('ne0', '');
    expect(await draft.labels('missing')).toEqual(['ne0']);
    expect(await draft.verdict()).toBe('error');
  });

  test('takes defines from the caller as they are spelt', async () => {
    const draft = await start(HOSTED, GRIDS, { defines: { WG: '8u', SQUARE: '', SCALE: '2.0' } });
    expect(draft.text).toContain('      WG: 8u\n      SQUARE: true\n      SCALE: 2.0\n');
  });
});

test('a define of true is the WGSL value', async () => {
  const kernel = elementwise('y[i] = select(0, 2 * x[i], ON);');
  const draft = await start(kernel, { 'x.npy': X, 'y.npy': TWICE }, { defines: { ON: 'true' } });
  expect(await draft.verdict()).toBe('pass');
});

test('a dump that the user moves leaves its guessed place', async () => {
  const draft = await start(DOUBLE, { 'b.npy': TWICE, 'a.npy': X });
  expect(await draft.verdict()).toBe('fail');
  await draft.set('x input', 'a.npy');
  expect(draft.stage().expect.y.ref).toBe('b.npy');
  expect(await draft.verdict()).toBe('pass');
});

test('raw blocks bind as words, and no stride is guessed from a file that has no shape', async () => {
  const kernel = `struct P { stride_x1: u32, count: u32 } @group(1) @binding(0) var<uniform> p: P;
    ${elementwise('y[i] = x[p.stride_x1] + p.count;', { type: 'u32' })}`;
  const draft = await start(kernel, {
    'x.bin': new Uint8Array(18).fill(200),
    'y.npy': npyFile('<u4', [1], Uint32Array.of(1)),
  });
  expect(draft.spec().tensors.x).toEqual({ from: 'x.bin', dtype: 'u8', shape: [18] });
  expect(await draft.labels('missing')).toEqual(['stride_x1']);
});

test('an output with no dump is asked for, and can be declared scratch', async () => {
  const kernel = `@group(1) @binding(0) var<storage, read_write> tmp: array<f32>;
    ${elementwise('tmp[i] = x[i]; y[i] = 2 * tmp[i];')}`;
  const draft = await start(kernel, { 'x.npy': X, 'y.npy': TWICE });
  expect(await draft.verdict()).toBe('error');
  await draft.set('tmp reference', '');
  expect(draft.stage().expect).toEqual({ y: { ref: 'y.npy' } });
  expect(await draft.verdict()).toBe('pass');
});

test('a dump that comes later fills its gap, and the shape of the output follows', async () => {
  const draft = await start(DOUBLE, {
    'x.npy': X,
    'later.npy': f32(
      ramp((x) => 2 * x),
      [3, 50],
    ),
  });
  await draft.edit({ dumps: [join(draft.root, 'later.npy')] });
  expect(draft.spec().tensors.y.shape).toEqual([3, 50]);
  expect(await draft.verdict()).toBe('pass');
});

test.each([
  ['vec4f', '64', 'y[id.x] = 2 * x[id.x];', '2'],
  ['f32', '8, 4', 'y[id.y * 100 + id.x] = 2 * x[id.y * 100 + id.x];', '13, 1'],
  ['f32', '8, 4', 'let row = id.x; y[row * 100 + id.y] = 2 * x[row * 100 + id.y];', '1, 25'],
])('the dispatch for %s in groups of %s', async (type, size, body, counts) => {
  const kernel = `@group(0) @binding(0) var<storage> x: array<${type}>;
    @group(0) @binding(1) var<storage, read_write> y: array<${type}>;
    @compute @workgroup_size(${size}) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;
  const grid = f32(ramp(undefined, 300), [3, 100]);
  const draft = await start(kernel, { 'x.npy': grid, 'y.npy': grid });
  expect((await draft.fields('guess')).at(-1)).toMatchObject({
    label: 'workgroups',
    result: counts,
  });
});

test('the form of a shipped case lacks nothing, and an edit changes one value', async () => {
  const path = shipped('fixtures/ple/ple.case.yaml');
  const request = { case: path, dumps: [], stage: 0, pass: 1 };
  const { kernels, fields } = await engine.caseForm(request);
  for (const address of kernels) {
    const form = await engine.caseForm({ ...request, ...address });
    expect(form.fields.filter(({ state }) => state === 'missing')).toEqual([]);
  }
  // N is 128 here, so TEAM is 4. The kernel's include defines a TEAM of its own.
  expect(fields.find(({ label }) => label === 'GROUP')).toMatchObject({
    text: '4 * TEAM',
    result: '16',
  });
  const eps = fields.find(({ label }) => label === 'eps');
  expect(
    await engine.editCase(request, { values: [{ path: eps.path, text: 'max(eps, 1e-6)' }] }),
  ).toBe(readFileSync(path, 'utf8').replace('eps: eps', "eps: 'max(eps, 1e-6)'"));
});

test('init writes the case beside the kernel, and never over one', () => {
  const root = folderWith({
    'src é/k.wgsl': DOUBLE.replace('2 *', 'GAIN *'),
    'dumps/x.npy': X,
    'dumps/y.npy': TWICE,
  });
  const cli = (...words) => kernelscope(words, { cwd: root });
  expect(cli('init', 'src é/k.wgsl', 'dumps/none.npy').status).toBe(2);
  const made = cli('init', 'src é/k.wgsl', 'dumps', '-D', 'GAIN=2', '--json');
  expect([made.status, made.json.missing]).toEqual([0, []]);
  const text = readFileSync(made.json.case, 'utf8');
  expect(text).toContain('x: ../dumps#x');
  expect(cli('run', 'src é/k.case.yaml').status).toBe(0);
  expect(cli('init', 'src é/k.wgsl').status).toBe(2);
  expect(readFileSync(made.json.case, 'utf8')).toBe(text);
});

test('files that were saved on Windows give the same case, rows and lines', async () => {
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const defines = { WG: '16', DOUBLE: '' };
  const [plain, saved] = [
    await start(HOSTED, GRIDS, { defines }),
    await start(windows(HOSTED), GRIDS, { defines }),
  ];
  expect(saved.text).toBe(plain.text);
  await plain.set('bias', '0');
  const results = [];
  for (const save of [(text) => text, windows]) {
    for (const body of ['#define SAME \\\n  1', '\nslip']) {
      const files = {
        'k.case.yaml': save(plain.text),
        'k.wgsl': save(`#include "größe ü.tmpl"\n${HOSTED}`),
        'größe ü.tmpl': save(body),
        ...GRIDS,
      };
      const root = folderWith(
        Object.fromEntries(
          Object.entries(files).map(([name, data]) => [`Mes données/${name}`, data]),
        ),
      );
      const { verdict, rows, findings } = await runPath(join(root, 'Mes données/k.case.yaml'), {
        fresh: true,
      });
      results.push([verdict, rows, findings.map(({ line, column }) => [line, column])]);
    }
  }
  expect(results.slice(2)).toEqual(results.slice(0, 2));
  expect(results.map(([verdict]) => verdict)).toEqual(['pass', 'error', 'pass', 'error']);
  expect(results[1][2]).toEqual([[2, 1]]);
});
