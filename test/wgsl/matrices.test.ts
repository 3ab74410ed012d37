import { describe, expect, test } from 'vitest';
import { readValues } from '../../src/core/tensor/read';
import { probeApi } from '../../src/main/engine/rewritten/probe';
import { launchesOf, Session } from '../../src/main/engine/run/session';
import { context, runPath, writeCase } from '../run/cases';
import { lineWith } from './launches';

// SwiftShader has no subgroup matrices.
const LAVAPIPE = { adapter: { name: 'lavapipe' }, trusted: true };

/** One workgroup of several subgroups. `team` is the subgroup, and `l` the local index. */
const kernel = (body, declarations = '', element = 'f32') => `enable f16;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);
@group(0) @binding(0) var<storage, read> x: array<f16>;
@group(0) @binding(1) var<storage, read_write> y: array<${element}>;
alias Left = subgroup_matrix_left<f16, 8, 8>;
alias Right = subgroup_matrix_right<f16, 8, 8>;
alias Sum = subgroup_matrix_result<f32, 8, 8>;
${declarations}
@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) l: u32, @builtin(subgroup_id) team: u32) {
  _ = x[0];
  _ = arrayLength(&y);
${body}
}`;

const matrixCase = (text, stage = {}, y = { shape: [256], formula: '1' }) =>
  writeCase(
    {
      tensors: { x: { dtype: 'f16', shape: [128], formula: '300' }, y },
      stages: [
        {
          name: 'm',
          shader: 'k.wgsl',
          workgroups: [1],
          expect: { y: { info: true, ref: { formula: '1' } } },
          ...stage,
        },
      ],
    },
    { 'k.wgsl': text },
  );

const SANITIZER_KINDS = /^(out-of-bounds|race|uninitialized|first-non-finite|note|compile)$/;

async function sanitized(text, stage) {
  const result = await runPath(matrixCase(text, stage), { ...LAVAPIPE, sanitize: true });
  return result.findings
    .filter(({ kind }) => SANITIZER_KINDS.test(kind))
    .map((it) => ({ ...it, message: it.message.replaceAll(/ \(workgroup.*?\)/g, '') }));
}

const TILE = 'var<workgroup> s: array<f32, 128>;';
const PACKED = 'var<workgroup> p: array<vec4u, 16>;';
const load = (from, type = 'Sum') => `let m = subgroupMatrixLoad<${type}, row_major>(${from});`;
const store = (to, stride = 8, value = 'Sum(1)') =>
  `subgroupMatrixStore<row_major>(${to}, ${value}, ${stride});`;

// «faulty|right» marks what differs between the twins, and the line to be named ends in `//!`.
test.each([
  [
    'a load past the end',
    `${load('&x, «65|64», 8', 'Left')} //!`,
    '',
    'out-of-bounds',
    /subgroup of invocation 0 reads 8 rows of a matrix in x from index 65 with a stride of 8, up to index 128, but the length of x is 128/,
  ],
  [
    'a stride that overflows, with the col_major argument',
    'if (team == 0) { subgroupMatrixStore(&y, 0, Sum(), true, «0x24924925u|35u» + l / 32); } //!',
    '',
    'out-of-bounds',
    /writes 8 columns of a matrix in y .* but the length of y is 256/,
  ],
  [
    'a stride shorter than a row, which Dawn raises in silence',
    `if (team == 0) { ${store('&y, 0', '«7|8» + team')} } //!`,
    '',
    'out-of-bounds',
    /stride of 7, but one row takes 8 elements/,
  ],
  [
    'halves packed in vectors, in an inner array, behind pointers',
    'if (l < 15) { q[1][l] = vec4u(); } workgroupBarrier(); var own: Left; fill(&own, &q[1], «1|0»);',
    `var<workgroup> q: array<array<vec4u, 15>, 2>;
fn fill(to: ptr<function, Left>, source: ptr<workgroup, array<vec4u, 15>>, at: u32) {
  *to = subgroupMatrixLoad<Left, row_major>(source, at, 2); //!
}`,
    'out-of-bounds',
    /in q\[1\] from index 1 with a stride of 2, up to index 15, but the length of q\[1\] is 15/,
  ],
  [
    'two subgroups whose matrices share a column',
    `if (team < 2) { ${store('&s, team * «7|8»', 16)} } //!`,
    TILE,
    'race',
    /subgroup of invocation \d+ writes s\[\d+\] on line \d+, and the subgroup of invocation \d+ writes it/,
  ],
  [
    'two subgroups that store one tile of a buffer',
    `if (team < 2) { ${store('&y, team * «56|64»')} } //!`,
    '',
    'race',
    /writes y\[56\].*No storageBarrier/,
  ],
  [
    'an invocation that reads what its own subgroup stored',
    `if (team == 0) { ${store('&s, 0')} }\n«|workgroupBarrier();»\nif (l == 0) { y[0] = s[0]; } //!`,
    TILE,
    'race',
    /Invocation 0 reads s\[0\] on line \d+, and the subgroup of invocation 0 writes it/,
  ],
  [
    'a tile that is filled again while it is loaded',
    `if (l < 16) { p[l] = vec4u(); }\nworkgroupBarrier();\n${load('&p, 0, 2', 'Left')}\nif (l == 31) { p[«14|15»] = vec4u(); } //!`,
    PACKED,
    'race',
    /Invocation 31 writes p\[14\].* the subgroup of invocation \d+ reads it/,
  ],
  [
    'a load of a row that nothing wrote',
    `if (l < «7|8») { p[2 * l] = vec4u(); }\nworkgroupBarrier();\n${load('&p, 0, 2', 'Left')} //!`,
    PACKED,
    'uninitialized',
    /subgroup of invocation \d+ reads p\[14\], which nothing/,
  ],
  [
    'a read between the rows that were stored',
    `if (team == 0) { ${store('&s, 0', 16)} }\nworkgroupBarrier();\nif (l == 0) { y[0] = s[«8|7»]; } //!`,
    TILE,
    'uninitialized',
    /Invocation 0 reads s\[8\]/,
  ],
  [
    'sums that overflow f16',
    `let a = subgroupMatrixLoad<Left, row_major>(&x, 0, 8);
let product = subgroupMatrixMultiply<«f16|f32»>(a, Right(100));
if (team == 0) { ${store('&y, 0', 8, 'product')} } //!`,
    '',
    'first-non-finite',
    /magnitude of Inf, which its arithmetic made from finite values/,
  ],
])('%s', async (_, body, declarations, kind, message) => {
  const [faulty, twin] = ['$1', '$2'].map((side) =>
    kernel(body, declarations).replace(/«(.*?)\|(.*?)»/, side),
  );
  expect(await sanitized(faulty)).toMatchObject([
    { kind, line: lineWith(faulty, '//!'), message: expect.stringMatching(message) },
  ]);
  expect(await sanitized(twin)).toEqual([]);
});

test('a subgroup does not race with itself', async () => {
  const own = `${store('&s, 8 * team', 16)} ${load('&s, 8 * team, 16')} ${store('&s, 8 * team', 16, 'm')}`;
  expect(await sanitized(kernel(`if (team < 2) { ${own} }`, TILE))).toEqual([]);
});

test('an array of vec3, whose stride is up to the driver, gets a note', async () => {
  const text = kernel(store('&v, 0', 3), 'var<workgroup> v: array<vec3f, 32>;');
  expect(await sanitized(text)).toMatchObject([
    {
      kind: 'note',
      message: expect.stringContaining('subgroupMatrixStore does to v is not checked'),
    },
  ]);
});

test('an infinity that a matrix was given is not blamed on its arithmetic', async () => {
  const body = `let big = f32(x[0]) * 3e38; //!
if (team == 0) { ${store('&y, 0', 8, 'subgroupMatrixScalarAdd(Sum(1), big)')} }`;
  const text = kernel(body);
  expect(await sanitized(text)).toMatchObject([{ line: lineWith(text, '//!') }]);
});

test.each([
  [193, 'fail'],
  [192, 'pass'],
])('a guard on a matrix stored at %i is a %s', async (offset, verdict) => {
  const text = kernel(`if (team == 0) { ${store(`&y, ${offset}`)} }`);
  const path = matrixCase(text, { expect: { y: { guard: true } } });
  expect(await runPath(path, LAVAPIPE)).toMatchObject({ rows: [{ verdict }] });
});

describe('the probe names a writer for just the bytes that the device changes:', () => {
  const WORDS = 112;
  const LEFT_U8 = 'subgroup_matrix_left<u8, 8, 8>(1)';
  test.each([
    ['f32 by columns', 'f32', 'subgroupMatrixStore<col_major>(&y, 3, Sum(1), 11);'],
    ['f16 in vectors', 'vec2u', store('&y, 1', 3, 'Left(1)')],
    ['f32 in vectors', 'vec4f', store('&y, 1', 3)],
    ['u8 in words', 'u32', store('&y, 5', 3, LEFT_U8)],
    ['u8 counted in components', 'u32', `subgroupMatrixStore(&y, 8, ${LEFT_U8}, false, 12);`],
  ])('%s', async (_, element, call) => {
    const text = kernel(`if (team == 1) { ${call} }`, '', element);
    const y = { dtype: element.includes('f') ? 'f32' : 'u32', shape: [WORDS], formula: '0' };
    const request = { ...LAVAPIPE, case: matrixCase(text, {}, y) };
    const session = new Session(context, request, new AbortController().signal);
    const [{ outputs }] = launchesOf(await session.blueprint());
    const { tensor } = await session.evaluation().one([...outputs.values()][0]);
    const changed = [...(await readValues(tensor))].map((word) =>
      word === 0 ? [] : [lineWith(text, call)],
    );
    const named = [];
    for (let index = 0; index < WORDS; index++) {
      const { writers } = await probeApi(context).probe({
        ...request,
        element: { tensor: 'y', index: [index] },
      });
      named.push(writers.map(({ line }) => line));
    }
    expect(changed.flat().length).toBeGreaterThan(15);
    expect(named).toEqual(changed);
  });
});
