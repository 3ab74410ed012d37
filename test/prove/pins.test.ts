import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { pinsApi } from '../../src/main/engine/pins';
import { context, DOUBLE, doubling, kernelscope, writeCase } from '../run/cases';

const KERNEL = `enable f16;
struct Dims { n: u32, scale: f32 }
const TILE = 10;
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<uniform> dims: Dims;
var<workgroup> tile: array<vec3f, TILE>;
var<workgroup> flag: u32;
var<private> history: array<f32, 3>;
fn scaled(v: f32) -> f32 { var sums: array<f16, 8>; return v * dims.scale + f32(sums[0]); }
@compute @workgroup_size(8, 4) fn first() { y[0] = scaled(tile[flag].x + history[1]); }
@compute @workgroup_size(1) fn second() { y[1] = 2.0; }
`;

const [file, lock] = ['k.wgsl', 'k.pins.yaml'].map((name) => resolve('unsaved', name));
const check = (text, pinned?, mode?) =>
  pinsApi(context).pins({
    cases: [],
    kernels: [file],
    lock,
    mode,
    texts: { [file]: text, ...(pinned && { [lock]: pinned }) },
  });
const after = async (text, mode?) => (await check(text, (await check(KERNEL)).text, mode)).report;
const statuses = ({ entries }) => entries.map(({ status }) => status).join(' ');

test('a pin holds the resources of what its entry point reaches', async () => {
  const [first, second] = (await check(KERNEL)).report.entries.map(({ pin }) => pin);
  expect(first).toMatchObject({
    workgroupSize: [8, 4, 1],
    workgroupBytes: 10 * 16 + 16,
    privateArrayBytes: 3 * 4 + 8 * 2,
    bindings: ['0.0 storage read_write y: array<f32>', '0.1 uniform dims: Dims'],
    features: ['shader-f16'],
  });
  expect(second).toMatchObject({
    workgroupBytes: 0,
    privateArrayBytes: 0,
    bindings: [first.bindings[0]],
  });
});

test.each([
  ['comments', (text) => text.replace('{ y[0]', '{ /* a /* b */ */ // c\n y[0]'), 'same same'],
  [
    'spacing',
    (text) => `\uFEFF${text.replaceAll(' = ', '=').replaceAll(' {', '\r\n\t{')}`,
    'same same',
  ],
  ['a last comma', (text) => text.replace('f32 }', 'f32, };'), 'same same'],
  ['order', (text) => `${text.replace('const TILE = 10;', '')}const TILE = 10;`, 'same same'],
  ['unreached code', (text) => `${text}fn unused() {}`, 'same same'],
  ['a helper', (text) => text.replace('v * dims', 'v / dims'), 'changed same'],
  ['a struct', (text) => text.replace('n: u32', 'n: vec2u'), 'changed same'],
  ['a constant in a type', (text) => text.replace('= 10', '= 11'), 'changed same'],
  ['an attribute', (text) => text.replace('binding(0)', 'binding(2)'), 'changed changed'],
  ['a name', (text) => text.replace('second', 'third'), 'same removed added'],
])('a change to %s', async (_, edit, expected) => {
  expect(edit(KERNEL)).not.toBe(KERNEL);
  const report = await after(edit(KERNEL));
  expect([statuses(report), report.verdict]).toEqual([
    expected,
    expected === 'same same' ? 'pass' : 'fail',
  ]);
});

test.each([
  [
    'a new entry point',
    `${KERNEL}@compute @workgroup_size(1) fn third() {}`,
    ['fail', 'pass', 'fail'],
  ],
  ['other code', KERNEL.replace('2.0', '3.0'), ['fail', 'fail', 'pass']],
  ['more workgroup memory', KERNEL.replace('= 10', '= 11'), ['fail', 'fail', 'fail']],
])('%s, by mode', async (_, text, verdicts) => {
  const reports = await Promise.all(
    ['exact', 'added-only', 'resources-only'].map((mode) => after(text, mode)),
  );
  expect(reports.map(({ verdict }) => verdict)).toEqual(verdicts);
});

test('what is not pinned never passes', async () => {
  expect((await check(KERNEL, undefined, 'added-only')).report.verdict).toBe('fail');
  const partial = (await check(KERNEL)).text.replace(/ +workgroupBytes: 176\n/, '');
  const { report } = await check(KERNEL, partial, 'resources-only');
  expect(report.verdict).toBe('fail');
  expect(report.entries[0].changes).toEqual(['workgroupBytes: 176 is unpinned']);
});

test('a lock file of another version is an error', async () => {
  const newer = (await check(KERNEL)).text.replace('version: 1', 'version: 2');
  expect(await check(KERNEL, newer)).toEqual({
    report: expect.objectContaining({ verdict: 'error' }),
  });
});

test("what exceeds WebGPU's default limits is named", async () => {
  const large = KERNEL.replace('= 10', '= 1024').replace('(8, 4)', '(32, 16)');
  const [first, second] = (await check(large)).report.entries;
  expect(first.beyondDefaults).toEqual([
    '512 invocations in a workgroup, where maxComputeInvocationsPerWorkgroup is 256',
    '16,400 bytes of workgroup memory, where maxComputeWorkgroupStorageSize is 16,384',
  ]);
  expect(second.beyondDefaults).toEqual([]);
});

test('the command pins a case with its defines, and writes nothing that a mode refuses', () => {
  const path = writeCase(doubling({ stage: { defines: { TILE: 8 } } }), DOUBLE);
  const [kernel, pinned] = ['k.wgsl', 'test.pins.yaml'].map((name) => join(dirname(path), name));
  expect(kernelscope(['pins', path]).status).toBe(1);
  expect(existsSync(pinned)).toBe(false);
  expect(kernelscope(['pins', path, '--update']).status).toBe(0);
  const text = readFileSync(pinned, 'utf8');
  expect(text).toContain('k.wgsl#main TILE=8');
  expect(kernelscope(['pins', path]).status).toBe(0);
  expect(kernelscope(['pins', path, '--set', 'N=40000000']).stdout).toContain(
    'maxStorageBufferBindingSize',
  );

  writeFileSync(kernel, DOUBLE['k.wgsl'].replace('(64)', '(128)'));
  const refused = kernelscope(['pins', path, '--added-only', '--update']);
  expect(refused.status).toBe(1);
  expect(refused.stdout).toContain('workgroupSize: [64, 1, 1] → [128, 1, 1]');
  expect(readFileSync(pinned, 'utf8')).toBe(text);
});

const BOUND = '@group(0) @binding(0) var<storage, read_write> y: array<Q>;';
const MAIN = '@compute @workgroup_size(1) fn main() { y[0].b = 1; }';
const PLAIN = `struct Q { a: f32, b: f32 } ${BOUND} ${MAIN}`;

test.each([
  ['@align', PLAIN.replace('b: f32', '@align(G) b: f32')],
  ['@size', PLAIN.replace('a: f32', '@size(2 * G) a: f32')],
  ['another constant', `const H = G; ${PLAIN.replace('a: f32', '@size(H) a: f32')}`],
  ['a constructor', PLAIN.replace('a: f32', '@size(array<i32, G>()[0] + 4) a: f32')],
  ['@binding', PLAIN.replace('binding(0)', 'binding(G)')],
  ['@group', PLAIN.replace('group(0)', 'group(G)')],
  ['@id', `@id(G) override V: f32 = 1; ${PLAIN.replace('= 1', '= V')}`],
  ['@workgroup_size', PLAIN.replace('size(1)', 'size(G)')],
  ['an array size', PLAIN.replace('a: f32', 'a: array<f32, G>')],
  ['an alias', `alias A = array<f32, G>; ${PLAIN.replace('a: f32', 'a: A')}`],
  ['a template of a call', PLAIN.replace('= 1', '= array<f32, G>()[0]')],
  ['a case selector', PLAIN.replace('y[0]', 'switch 4 { case G: { return; } default: {} } y[0]')],
  ['an assertion inside', PLAIN.replace('y[0]', 'const_assert G < 8; y[0]')],
  ['an assertion outside', `const V = 5; const_assert G < V; ${PLAIN.replace('= 1', '= V')}`],
])('a constant is reached through %s', async (_, text) => {
  const pinned = (await check(`const G = 4; ${text}`)).text;
  const { entries } = (await check(`const G = 16; ${text}`, pinned)).report;
  expect(entries[0].changes).toContain('code: it reaches other code');
});

test.each([
  ['diagnostic(off, subgroup_uniformity);', 'changed'],
  ['requires packed_4x8_integer_dot_product;', 'changed'],
  ['enable chromium_disable_uniformity_analysis;', 'changed'],
  ['const OTHER = 1; const_assert OTHER > 0;', 'same'],
])('%s leaves a pin %s', async (line, status) => {
  const { report } = await check(`${line} ${PLAIN}`, (await check(PLAIN)).text);
  expect(statuses(report)).toBe(status);
});
