import { describe, expect, test } from 'vitest';
import { encodeValue, hasPadding, scalarTypes } from '../../src/core/wgsl/layout';
import { ParserLimit } from '../../src/core/wgsl/parse';
import { reflect } from '../../src/core/wgsl/reflect';
import { shaderOf } from './shaders';

const reflected = (text) => reflect(shaderOf(text));

test('features, overrides, sizes and bindings', () => {
  const { features, overrides, entries, bindings } = reflected(`
    enable f16, subgroups;
    const BASE = 2;
    @id(7) override width = 8u * BASE;
    override height: i32;
    override fast = true;
    override twice = width * 2;
    @group(1) @binding(BASE + 1) var<storage> x: array<vec4h>;
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @fragment fn shade() {}
    @compute @workgroup_size(twice / 4, u32(height), select(1u, 2u, fast)) fn main() {
      let a = 1u; let b = u32(a < 2u) >> 1u;
    }`);
  expect(features).toEqual(['shader-f16', 'subgroups']);
  expect(overrides).toMatchObject([
    { name: 'width', id: 7, type: 'u32', default: 16, required: false },
    { name: 'height', type: 'i32', required: true },
    { name: 'fast', type: 'bool', default: 1 },
    { name: 'twice', default: 32 },
  ]);
  expect(entries.map(({ name }) => name)).toEqual(['main']);
  expect(entries[0].workgroupSize({ height: 3 })).toEqual([8, 3, 2]);
  expect(entries[0].workgroupSize({ width: 2, height: 1, fast: 0 })).toEqual([1, 1, 1]);
  expect(() => entries[0].workgroupSize({})).toThrow(ParserLimit);
  expect(bindings).toMatchObject([
    { name: 'x', group: 1, binding: 3, space: 'storage', access: 'read', type: { stride: 8 } },
    { name: 'picture', space: 'handle' },
  ]);
});

test.each([
  ['y.v[0] = 1;', 'w'],
  ['y.v[0] += 1;', 'rw'],
  ['for (;; y.v[0]++) { break; }', 'rw'],
  ['var a = array(1, 2); a[y.v[0]] = 1;', 'r'],
  ['let n = arrayLength(&y.v); _ = &y; let p = &y;', ''],
  ['let p = &y; let q = &(*p).v; (q)[0] = 1;', 'w'],
  ['relay(&y.v[0]);', 'w'],
  ['var a: u32; let b = take(&y.v[0]);', 'r'],
  ['direct();', 'w'],
  ['let n = atomicLoad(&y.n);', 'r'],
  ['if (atomicAdd(&y.n, 1) > 0) {}', 'rw'],
  ['let p = &y.n; atomicStore(p, 1);', 'w'],
  ['futureBuiltin(&y.v);', 'rw'],
  ['{ var y = 1; y = 2; }', undefined],
  ['{ let y = &y.v[0]; { let y = y; *y = 1; } }', 'w'],
  ['for (var y = y.v[0]; y < 2; y++) {}', 'r'],
])('what %s does to a binding', (body, expected) => {
  const { uses } = reflected(`
    struct Y { n: atomic<u32>, v: array<u32> }
    @group(0) @binding(0) var<storage, read_write> y: Y;
    @compute @workgroup_size(1) fn main() { ${body} }
    fn relay(p: ptr<storage, u32, read_write>) { put(p); }
    fn put(p: ptr<storage, u32, read_write>) { *p = 1; }
    fn take(p: ptr<storage, u32, read_write>) -> u32 { return *p; }
    fn direct() { y.v[1] = 2; }`).entries[0];
  expect(uses.y && `${uses.y.reads ? 'r' : ''}${uses.y.writes ? 'w' : ''}`).toBe(expected);
});

test('an undefined macro in a type is named', () => {
  expect(() => reflected('@group(0) @binding(0) var<storage> x: array<TYPE>;')).toThrow(
    'nothing defines TYPE',
  );
});

const typeOf = (type) =>
  reflected(`struct P { count: u32, shift: i32, scale: vec2f } struct Q { a: f32, b: vec4f }
    @group(0) @binding(0) var<storage> x: ${type};`).bindings[0].type;

test.each([
  ['array<vec4f>', ['f32'], false],
  ['array<vec3f>', ['f32'], true],
  ['mat3x3f', ['f32'], true],
  ['array<array<atomic<u32>, 3>>', ['u32'], false],
  ['P', ['u32', 'i32', 'f32'], false],
  ['array<Q, 2>', ['f32'], true],
])('the scalars and padding of %s', (type, scalars, padded) => {
  expect([scalarTypes(typeOf(type)), hasPadding(typeOf(type))]).toEqual([scalars, padded]);
});

describe('a value that does not fit', () => {
  const fine = { count: 1, shift: -1, scale: [1, 2] };
  test.each([
    ['P', { ...fine, cuont: 1 }, ['cuont'], 'Did you mean "count"?'],
    ['P', { count: 1, scale: [1, 2] }, [], '"shift"'],
    ['P', { ...fine, count: 1.5 }, ['count'], 'whole numbers'],
    ['P', { ...fine, count: -1 }, ['count'], 'from 0'],
    ['P', { ...fine, shift: 2 ** 31 }, ['shift'], '2147483647'],
    ['P', { ...fine, scale: [1] }, ['scale'], 'list of 2'],
    ['P', { ...fine, scale: [1, 1e39] }, ['scale', 1], 'too large for f32'],
    ['P', { ...fine, count: null }, ['count'], 'one number'],
    ['P', [1, 2, 3], [], 'a mapping'],
    ['f16', 65520, [], 'too large for f16'],
    ['array<u32>', [], [], 'one or more'],
  ])('%s from %j', (type, value, path, says) => {
    expect(() => encodeValue(typeOf(type), value, Number)).toThrow(
      expect.objectContaining({ path, message: expect.stringContaining(says) }),
    );
  });
});
