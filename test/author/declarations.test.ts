import { describe, expect, test } from 'vitest';
import { DTYPES } from '../../src/core/dtypes';
import { ADAPTERS, elementwise, run, verdicts } from '../run/cases';

/** One stage of one workgroup, whose `y` must hold exactly `want`. */
const holding = (want, { stage = {}, tensors = {}, dtype = 'f32' } = {}) => ({
  tensors: { y: { dtype, shape: [want.length] }, ...tensors },
  stages: [
    {
      name: 'k',
      shader: 'k.wgsl',
      workgroups: [1],
      expect: { y: { ref: { values: want }, exact: true } },
      ...stage,
    },
  ],
});

const Y = '@group(0) @binding(0) var<storage, read_write> y: array<f32>;';
const ONE = '@compute @workgroup_size(1) fn main()';

async function expectPass(spec, kernel, request?, files = {}) {
  const result = await run(spec, { 'k.wgsl': kernel, ...files }, request);
  expect(result.findings).toEqual([]);
  expect(result.verdict).toBe('pass');
}

async function refusal(spec, kernel, request?) {
  const { verdict, findings } = await run(spec, { 'k.wgsl': kernel }, request);
  expect(verdict).toBe('error');
  return findings[0];
}

describe.each(ADAPTERS)('on %s', (name) => {
  const on = { adapter: { name } };

  test('groups and bindings may have gaps, and an unused binding needs nothing', () =>
    expectPass(
      holding([7], { tensors: { a: { values: [3] } }, stage: { bind: { b: 4 } } }),
      `@group(3) @binding(7) var<storage, read_write> y: array<f32>;
       @group(0) @binding(5) var<storage> a: array<f32>;
       @group(0) @binding(0) var<storage, read_write> idle: array<u32>;
       @group(1) @binding(0) var image: texture_2d<f32>;
       @group(2) @binding(2) var<uniform> b: f32;
       ${ONE} { y[0] = a[0] + b; }`,
      on,
    ));

  test('each entry point binds what it uses, and two may share a binding number', () =>
    expectPass(
      holding([11], {
        tensors: { a: { values: [5] }, n: { dtype: 'u32', values: [6] } },
        stage: { passes: [{ entry: 'first' }, { entry: 'second' }] },
      }),
      `${Y}
       @group(0) @binding(1) var<storage> a: array<f32>;
       @group(0) @binding(1) var<storage> n: array<u32>;
       @compute @workgroup_size(1) fn first() { y[0] = a[0]; }
       @compute @workgroup_size(1) fn second() { y[0] += f32(n[0]); }
       @fragment fn paint() -> @location(0) vec4f { return vec4f(); }`,
      on,
    ));

  test.each(['uniform', 'storage'])('a %s struct is padded as the shader reads it', (space) =>
    expectPass(
      holding([1, 4, -5, 6, 9, 13, 15, 16, 23, 28], {
        stage: {
          bind: {
            p: {
              a: 1,
              v: [2, 3, 4],
              i: -5,
              inner: { wide: 6, pair: [8, 9] },
              m: [
                [10, 11, 12],
                [13, 14, 15],
              ],
              last: '2 ** 4',
              grid: [
                [
                  [0, 0, 0, 0],
                  [20, 21, 22, 23],
                ],
                [
                  [25, 26, 27, 28],
                  [0, 0, 0, 0],
                ],
              ],
            },
          },
        },
      }),
      `struct Inner { @size(20) wide: u32, pair: vec2f }
       alias Row = array<vec4f, 2>;
       struct P { a: f32, v: vec3f, i: i32, @align(32) inner: Inner, m: mat2x3f, last: f32, grid: array<Row, 2> }
       ${Y} @group(0) @binding(1) var<${space}> p: P;
       ${ONE} {
         y[0] = p.a; y[1] = p.v.z; y[2] = f32(p.i); y[3] = f32(p.inner.wide); y[4] = p.inner.pair.y;
         y[5] = p.m[1].x; y[6] = p.m[1].z; y[7] = p.last; y[8] = p.grid[0][1].w; y[9] = p.grid[1][0].w;
       }`,
      on,
    ),
  );

  test('a storage struct may end in a runtime-sized array', () =>
    expectPass(
      holding([2, 3, 30], {
        stage: {
          bind: {
            s: {
              n: 3,
              items: [
                { k: 1, v: [1, 2, 3] },
                { k: 5, v: [4, 5, 6] },
              ],
            },
          },
        },
      }),
      `struct Item { k: u32, v: vec3f } struct S { n: u32, items: array<Item> }
       ${Y} @group(0) @binding(1) var<storage> s: S;
       ${ONE} { y[0] = f32(arrayLength(&s.items)); y[1] = f32(s.n); y[2] = f32(s.items[1].k) * s.items[1].v.z; }`,
      on,
    ));

  test('tensors bind as nested arrays, matrices and padded vectors', () =>
    expectPass(
      holding([23, 4, 6, 5], {
        tensors: {
          cube: { shape: [2, 3, 4], formula: 'i' },
          m: {
            values: [
              [1, 2],
              [3, 4],
            ],
          },
          points: {
            shape: [2, 3],
            formula: 'i',
            pad: [
              [0, 0],
              [0, 1],
            ],
          },
        },
      }),
      `${Y} @group(0) @binding(1) var<storage> cube: array<array<array<f32, 4>, 3>>;
       @group(0) @binding(2) var<uniform> m: mat2x2f;
       @group(0) @binding(3) var<storage> points: array<vec3f>;
       ${ONE} { let v = m * vec2f(1, 1); y[0] = cube[1][2][3]; y[1] = v.x; y[2] = v.y; y[3] = points[1].z; }`,
      on,
    ));

  test('a struct that is written is checked field by field through views', async () => {
    const spec = {
      tensors: {
        out: { dtype: 'u32', shape: [8] },
        count: { view: 'out', shape: [1] },
        mean: { view: 'out', offset: 4, dtype: 'f32', shape: [3] },
      },
      stages: [
        {
          name: 'k',
          shader: 'k.wgsl',
          workgroups: [1],
          expect: { count: { ref: { values: [9] } }, mean: { ref: { values: [1, 2, 3] } } },
        },
      ],
    };
    const kernel = (z) => `struct Out { count: u32, mean: vec3f }
      @group(0) @binding(0) var<storage, read_write> out: Out;
      ${ONE} { out = Out(9, vec3f(1, 2, ${z})); }`;
    await expectPass(spec, kernel(3), on);
    expect(verdicts(await run(spec, { 'k.wgsl': kernel(4) }, on))).toEqual([
      'count: pass',
      'mean: fail introduced',
    ]);
  });

  test('atomics count into a zeroed tensor, and fail on an output that nothing zeroed', async () => {
    const kernel = `@group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>, 3>;
      @compute @workgroup_size(10) fn main(@builtin(global_invocation_id) id: vec3u) { atomicAdd(&y[id.x % 3], 1); }`;
    const spec = (y) => holding([7, 7, 6], { tensors: { y }, stage: { workgroups: [2] } });
    await expectPass(spec({ dtype: 'u32', shape: [3], fill: 0 }), kernel, on);
    const result = await run(spec({ dtype: 'u32', shape: [3] }), { 'k.wgsl': kernel }, on);
    expect(result.rows[0]).toMatchObject({ verdict: 'fail', mismatches: 3 });
  });

  test('floats add through an atomic compare-exchange', () =>
    expectPass(
      holding([28], { tensors: { y: { shape: [1], fill: 0 } } }),
      `@group(0) @binding(0) var<storage, read_write> y: atomic<u32>;
       @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
         loop {
           let old = atomicLoad(&y);
           if atomicCompareExchangeWeak(&y, old, bitcast<u32>(bitcast<f32>(old) + f32(i))).exchanged { break; }
         }
       }`,
      on,
    ));

  test('subgroup operations run', () =>
    expectPass(
      holding([1, 0, 3, 2]),
      `enable subgroups; ${Y}
       @compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
         y[lane] = subgroupShuffleXor(f32(lane), 1u);
       }`,
      on,
    ));

  test('overrides are set by name, with or without an id, and size workgroups and arrays', () =>
    expectPass(
      holding([-2, -1.5, -1, -0.5], {
        stage: { overrides: { WG: 4, SCALE: 0.5, NEGATE: true }, workgroups: ['y.size / WG'] },
      }),
      `override WG: u32; @id(7) override SCALE = 9.0; override NEGATE = false; override LAST = WG - 1;
       ${Y} var<workgroup> tile: array<f32, WG>;
       @compute @workgroup_size(WG) fn main(@builtin(local_invocation_index) i: u32) {
         tile[i] = f32(i + 1) * SCALE;
         workgroupBarrier();
         y[i] = select(tile[LAST - i], 0 - tile[LAST - i], NEGATE);
       }`,
      on,
    ));

  test.each([3, 64])('one buffer is bound at several offsets, %d elements apart', (gap) =>
    expectPass(
      holding([gap, gap + 2, gap + 4], {
        tensors: {
          arena: { shape: [3 * gap], formula: 'i' },
          a: { view: 'arena', shape: [3] },
          b: { view: 'arena', offset: gap, shape: [3] },
          y: { view: 'arena', offset: 2 * gap, shape: [3] },
        },
      }),
      `${Y} @group(0) @binding(1) var<storage, read_write> a: array<f32>;
       @group(0) @binding(2) var<storage> b: array<f32>;
       @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) { y[i] = a[i] + b[i]; }`,
      on,
    ),
  );

  test('a dispatch takes its size from what an earlier pass wrote', async () => {
    const spec = holding([1, 2, 3, 4, 5, 6], {
      tensors: { size: { dtype: 'u32', shape: [3] } },
      stage: { passes: [{ entry: 'plan' }, { entry: 'work', indirect: 'size' }] },
    });
    const kernel = (depth) => `${Y} @group(0) @binding(1) var<storage, read_write> size: vec3u;
      @compute @workgroup_size(1) fn plan() { size = vec3u(3, 1, ${depth}); }
      @compute @workgroup_size(1)
      fn work(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) n: vec3u) {
        y[id.z * n.x + id.x] = f32(id.z * n.x + id.x + 1);
      }`;
    await expectPass(spec, kernel(2), on);
    expect((await run(spec, { 'k.wgsl': kernel(1) }, on)).rows[0].unwritten).toBe(3);
  });

  test('includes are found on a path, and a define with a suffix is a number to the case', () =>
    expectPass(
      holding([2.5, 2.5, 2.5, 2.5], {
        stage: {
          include: ['lib'],
          defines: { WG: '2u', GAIN: '1.25f', T: 'vec2<f32>', TWICE: true },
          workgroups: ['y.size / WG'],
        },
      }),
      `#include "gain.tmpl"\n${Y}
       @compute @workgroup_size(WG) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] = gain().y; }`,
      on,
      { 'lib/gain.tmpl': '#ifdef TWICE\nfn gain() -> T { return T(2 * GAIN); }\n#endif' },
    ));
});

describe('f16', () => {
  const spec = holding([3, 6, 9], {
    dtype: 'f16',
    tensors: { x: { dtype: 'f16', values: [1, 2, 3] } },
    stage: { bind: { p: { a: 0.5, v: [0, 0, 2.5] } } },
  });
  const kernel = `// An odd count of halves ends inside a word.
    enable f16;
    struct P { a: f16, v: vec3h }
    @group(0) @binding(0) var<storage, read_write> y: array<f16>;
    @group(0) @binding(1) var<storage> x: array<f16>;
    @group(0) @binding(2) var<uniform> p: P;
    @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) { y[i] = x[i] * (p.a + p.v.z); }`;

  test('runs in tensors and in uniforms', () =>
    expectPass(spec, kernel, { adapter: { name: 'lavapipe' } }));

  test('is an error where it is missing, which names an adapter that has it', async () => {
    const finding = await refusal(spec, kernel, { adapter: { name: 'swiftshader' } });
    expect(finding).toMatchObject({ kind: 'device', line: 2 });
    expect(finding.message).toMatch(/shader-f16, which swiftshader lacks.*lavapipe/);
  });
});

test.each([
  ['texture_2d<f32>', 'y[0] = textureLoad(image, vec2u(), 0).x;'],
  ['texture_storage_2d<r32float, write>', 'textureStore(image, vec2u(), vec4f()); y[0] = 1;'],
])('a %s is refused by name', async (type, body) => {
  const finding = await refusal(
    holding([1]),
    `${Y}\n@group(0) @binding(1) var image: ${type};\n${ONE} { ${body} }`,
  );
  expect(finding).toMatchObject({ kind: 'input', line: 2 });
  expect(finding.message).toMatch(/"image" is a texture_.*not supported/);
});

test('an override with no value is an error that names it', async () => {
  const finding = await refusal(holding([1]), `override GAIN: f32;\n${Y}\n${ONE} { y[0] = GAIN; }`);
  expect(finding.message).toContain('GAIN');
  expect(finding.line).toBeDefined();
});

test('every dtype has seeded random values, which a kernel can read as words', async () => {
  const dtypes = Object.keys(DTYPES);
  const tensors = dtypes.flatMap((dtype) => [
    [
      `${dtype}_x`,
      { dtype, shape: [1024], random: DTYPES[dtype].kind === 'int' ? 'integers' : 'normal' },
    ],
    [`${dtype}_words`, { view: `${dtype}_x`, dtype: 'u32' }],
    [`${dtype}_y`, { dtype: 'u32', shape: [`${dtype}_words.size`] }],
  ]);
  const stages = dtypes.map((dtype) => ({
    name: dtype,
    shader: 'k.wgsl',
    bind: { x: `${dtype}_words`, y: `${dtype}_y` },
    workgroups: [32],
    expect: { [`${dtype}_y`]: { ref: `${dtype}_words` } },
  }));
  await expectPass(
    { tensors: Object.fromEntries(tensors), stages },
    elementwise('y[i] = x[i];', { type: 'u32' }),
  );
});

test('a dense tensor is refused for a binding with padding', async () => {
  const finding = await refusal(
    holding([1], { tensors: { x: { shape: [4, 3], fill: 1 } } }),
    `${Y} @group(0) @binding(1) var<storage> x: array<vec3f>; ${ONE} { y[0] = x[1].x; }`,
  );
  expect(finding.message).toContain('has padding');
});
