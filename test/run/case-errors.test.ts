import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './cases';

const KERNEL = `struct Dims { count: u32, scale: f32 }
override WG: u32 = 64;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> dims: Dims;
@compute @workgroup_size(WG)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < dims.count) { y[id.x] = dims.scale * x[id.x]; }
}`;

const CASE = `version: 1
params: { COUNT: 10 }
tensors:
  x: { shape: [COUNT], random: normal }
  y: { shape: [COUNT] }
stages:
  - name: scale
    shader: k.wgsl
    overrides: { WG: 32 }
    bind: { dims: { count: COUNT, scale: 2 } }
    workgroups: [ceil(COUNT / WG)]
    expect:
      y: { ref: { formula: 2 * x } }
`;

async function errorOf(text, kernel = KERNEL, request = {}) {
  const result = await run(text, { 'k.wgsl': kernel }, request);
  expect(result).toMatchObject({ verdict: 'error', rows: [], firstFailure: null });
  const [{ file, ...finding }] = result.findings;
  return { ...finding, file: file && basename(file) };
}

test('the case that the others spoil passes', async () => {
  expect((await run(CASE, { 'k.wgsl': KERNEL })).verdict).toBe('pass');
});

test.each([
  ['version: 1', 'version: 2', 1, /version/],
  ['workgroups:', 'workgroup:', 11, /"workgroups"/],
  ['expect:', 'expects:', 12, /"expect"/],
  ['2 * x } }', '2 * x }, rtoll: 1 }', 13, /"rtol"/],
  ['2 * x } }', '2 * x }, by: 1 }', 13, /no meaning/],
  ['2 * x } }', '2 * x }, relL1: -1 }', 13, /relL1/],
  ['y: { ref', 'yy: { ref', 13, /"yy" is no tensor.*"y"/],
  ['{ formula: 2 * x }', 'want.npy', 13, /want\.npy/],
  ['{ formula: 2 * x }', 'y', 13, /meant to check/],
  ['{ formula: 2 * x }', '{ formula: 2 * y }', 13, /meant to check/],
  [', scale: 2', '', 10, /scale/],
  ['scale: 2', 'scale: 2, scales: 3', 10, /scales/],
  ['count: COUNT', 'count: -1', 10, /u32/],
  ['count: COUNT', 'count: COUNT / 4', 10, /2\.5/],
  ['{ dims:', '{ dim:', 10, /no binding "dim".*"dims"/],
  ['WG: 32', 'WG: 32, WGG: 1', 9, /no override "WGG".*"WG"/],
  ['WG: 32', 'WG: 1.5', 9, /whole number/],
  ['ceil(COUNT / WG)', 'COUNT / WG', 11, /0\.3125/],
  ['ceil(COUNT / WG)', 'ceil(COUNTS / WG)', 11, /"COUNTS".*"COUNT"/],
  ['ceil(COUNT / WG)', 'process.exit(0)', 11, /no function/],
  ['ceil(COUNT / WG)', '70000', 7, /maxComputeWorkgroupsPerDimension/],
  ['WG: 32', 'WG: 4096', 7, /maxCompute/],
  ['k.wgsl', 'kk.wgsl', 8, /kk\.wgsl/],
  ['shader:', 'entry: mian\n    shader:', 8, /"mian".*"main"/],
  ['random: normal', 'random: integers, dtype: i32', 4, /f32.*i32.*cast/],
  ['random: normal', 'random: normal, dtype: f64', 4, /f32.*f64.*cast/],
  ['random: normal', 'random: normal, fill: 1', 4, /no meaning/],
  ['random: normal', 'values: [1, 2]', 4, /10 values.*2/],
  ['y: { shape: [COUNT] }', 'y: { shape: [-1] }', 5, /-1/],
  ['y: { shape: [COUNT] }', 'y: { shape: [1e12] }', 5, /limit/],
  ['y: { shape: [COUNT] }', 'x: { shape: [COUNT] }', 5, /unique|twice/i],
  ['COUNT: 10', 'COUNT: B + 1, B: COUNT + 1', 2, /depends on itself/],
  ['tensors:', 'steps: 1e9\ntensors:', 3, /100000/],
  ['tensors:', 'steps: 0\ntensors:', 3, /0/],
  ['  - name', '\t- name', 7, /tab/i],
])('"%s" as "%s" is an error on line %i', async (right, wrong, line, message) => {
  expect(await errorOf(CASE.replace(right, wrong))).toMatchObject({
    file: 'test.case.yaml',
    line,
    message: expect.stringMatching(message),
  });
});

test('a buffer past the limit of the adapter names that limit', async () => {
  const request = { variant: { params: { COUNT: 2 ** 26 } }, adapter: { name: 'lavapipe' } };
  const { message } = await errorOf(CASE.replace('ceil(COUNT / WG)', '1'), KERNEL, request);
  expect(message).toMatch(/maxStorageBufferBindingSize/);
});

test.each([
  ['a type error', 'dims.scale * x[id.x]', 'dims.count * x[id.x]', 8, 38],
  ['a syntax error', 'x[id.x]; }', 'x[id.x] }', 8, 59],
  ['an unknown name', '(id.x <', '(idx <', 8, 7],
  ['an error after text that is not ASCII', '(id.x <', '(/* é😀 */ idx <', 8, 17],
])('%s has its line and column', async (_, right, wrong, line, column) => {
  const finding = await errorOf(CASE, KERNEL.replace(right, wrong));
  expect(finding).toMatchObject({ kind: 'compile', file: 'k.wgsl', line, column });
});

test.each([
  [{ variant: { params: { CONT: 3 } } }, /no param "CONT".*"COUNT"/],
  [{ variant: { params: { COUNT: 'many' } } }, /many/],
  [{ variant: { tensors: { z: '/z.npy' } } }, /no tensor or capture "z"/],
  [{ adapter: { name: 'voodoo' } }, /voodoo.*lavapipe/],
])('a request that names nothing is an error: %j', async (request, message) => {
  expect((await errorOf(CASE, KERNEL, request)).message).toMatch(message);
});

test('a reference of another shape fails, and is never broadcast', async () => {
  const text = CASE.replace('{ formula: 2 * x }', '{ values: [1, 2, 3, 4, 5], shape: [5] }');
  const { verdict, firstFailure } = await run(text, { 'k.wgsl': KERNEL });
  expect([verdict, firstFailure.reason]).toEqual(['fail', expect.stringMatching(/shape/i)]);
});

test.each([
  ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('files saved with %s pass, or are refused by name', async (name, save) => {
  const result = await run('', { 'test.case.yaml': save(CASE), 'k.wgsl': save(KERNEL) });
  if (name === 'UTF-16') expect(result.findings[0].message).toMatch(/UTF-8/);
  else expect(result.verdict).toBe('pass');
});
