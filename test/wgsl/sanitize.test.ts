import { describe, expect, test } from 'vitest';
import { Sanitizer } from '../../src/core/wgsl/sanitize';
import { Runners } from '../../src/main/engine/gpu/runners';
import { Relauncher } from '../../src/main/engine/rewritten/relauncher';
import { sanitizerApi } from '../../src/main/engine/rewritten/sanitizer';
import { launchesOf, Session } from '../../src/main/engine/run/session';
import { context, kernelscope, runPath } from '../run/cases';
import { copyCase, kernel, lineWith, QUICK, TWICE } from './launches';
import { shaderOf } from './shaders';

const sanitized = (text, options, request) =>
  runPath(copyCase(text, options), { ...QUICK, sanitize: true, ...request });

const TILE = 'var<workgroup> s: array<f32, 8>;';
const FILLED = 's[l] = 1; workgroupBarrier();';
const PARTS = 'struct P { a: vec3f, b: array<f32, 3> } var<workgroup> p: array<P, 8>;';

describe('a fault is named on its line', () => {
  // The line that must be named ends in `//!`.
  test.each([
    [
      'storage read',
      'let v = x[i]; //!',
      '',
      'out-of-bounds',
      /Invocation 12 \(workgroup 1, local 4\) reads x\[i\] at index 12, but the length of x is 12/,
    ],
    [
      'storage write',
      'if (i == 13) { y[i] = 12; } //!',
      '',
      'out-of-bounds',
      /writes y\[i\] at index 13/,
    ],
    ['constant index', 'let v = x[12]; //!', '', 'out-of-bounds', /index 12/],
    ['negative index', 'let v = x[i32(l) - 1]; //!', '', 'out-of-bounds', /index -1,/],
    [
      'private array',
      'own[l] += 1; //!',
      'var<private> own: array<i32, 4>;',
      'out-of-bounds',
      /length of own is 4/,
    ],
    ['function array', 'var a: array<u32, 7>;\na[l]++; //!', '', 'out-of-bounds', /index 7/],
    [
      'constant table',
      'let v = LUT[l]; //!',
      'const LUT = array(1.0, 2.0);',
      'out-of-bounds',
      /length of LUT is 2/,
    ],
    ['vector component', 'let v = vec3f(x[0])[l]; //!', '', 'out-of-bounds', /index 3/],
    ['matrix column', 'var m: mat2x4f;\nlet v = m[l]; //!', '', 'out-of-bounds', /index 2/],
    [
      'inner index of a struct',
      'p[l].b[l % 4] = 1; //!',
      PARTS,
      'out-of-bounds',
      /length of p\[…\].b is 3/,
    ],
    [
      'array sized by an override',
      'o[l] = 1; //!',
      'override N = 3; var<workgroup> o: array<f32, N * 2>;',
      'out-of-bounds',
      /length of o is 6/,
    ],
    [
      'pointer to a local',
      'var a: array<f32, 2>; put(&a, l);',
      'fn put(q: ptr<function, array<f32, 2>>, at: u32) { q[at] = 1; } //!',
      'out-of-bounds',
      /index 2/,
    ],
    ['kept arm of select', 'let v = select(0, x[i], i < 13); //!', '', 'out-of-bounds', /index 12/],
    [
      'let that is used beside select',
      'let v = x[i]; //!\nlet w = select(0, v, i < 12); var z = v;',
      '',
      'out-of-bounds',
      /index 12/,
    ],
    [
      'loop header',
      'for (var k = 0u; x[k] > 0 && k < 13; k++) {} //!',
      '',
      'out-of-bounds',
      /index 12/,
    ],
    [
      'read after write',
      's[l] = 1;\nlet v = s[7 - l]; //!',
      TILE,
      'race',
      /reads s\[\d\] on line 9, .* writes it on line 8/,
    ],
    [
      'write after read',
      `${FILLED}\nlet v = s[0];\nif (l == 7) { s[0] = v; } //!`,
      TILE,
      'race',
      /Invocation 7 .* writes s\[0\]/,
    ],
    ['write after write', 's[l / 2] = 1; //!', TILE, 'race', /write after write/],
    [
      'components of one vector',
      'v[l / 4][l % 4] = 1; //!',
      'var<workgroup> v: array<vec4f, 2>;',
      'race',
      /the whole vector/,
    ],
    [
      'storage across workgroups',
      'if (i == 15) { y[0] = 1; } //!',
      '',
      'race',
      /different workgroups/,
    ],
    [
      'storageBarrier for workgroup memory',
      's[l] = 1; storageBarrier();\nlet v = s[7 - l]; //!',
      TILE,
      'race',
      /No workgroupBarrier/,
    ],
    [
      'a member within a whole struct',
      'p[l] = P();\np[7 - l].a.y = 1; //!',
      PARTS,
      'race',
      /p\[\d\].a.y/,
    ],
    [
      'pointer into workgroup memory',
      'put(&s[0]);',
      `${TILE} fn put(q: ptr<workgroup, f32>) { *q = 1; } //!`,
      'race',
      /s\[0\]/,
    ],
    [
      'unwritten slot',
      'if (l < 7) { s[l] = 1; } workgroupBarrier();\nlet v = s[7 - l]; //!',
      TILE,
      'uninitialized',
      /reads s\[7\]/,
    ],
    [
      'unwritten component',
      'v[l].x = 1;\nlet y = v[l].y; //!',
      'var<workgroup> v: array<vec2f, 8>;',
      'uninitialized',
      /v\[0\].y/,
    ],
    ['compound assignment', 's[l] += 1; //!', TILE, 'uninitialized', /reads s\[0\]/],
    [
      'unwritten member',
      'p[l].a = vec3f();\nlet v = p[l]; //!',
      PARTS,
      'uninitialized',
      /p\[0\].b/,
    ],
    [
      'uniform load',
      'let v = workgroupUniformLoad(&s[0]); //!\nif (l == 0) { s[0] = 1; }',
      TILE,
      'uninitialized',
      /s\[0\]/,
    ],
    [
      'hidden overflow',
      'let v = 1 / (1 + exp(x[0] * 100)); //!',
      '',
      'first-non-finite',
      /exp\(x\[0\] \* 100\) gives Inf .* = 100/,
    ],
    [
      'an operand that starts with a number',
      'let v = exp(100 * x[0]); //!',
      '',
      'first-non-finite',
      /100 \* x\[0\] = 100/,
    ],
    [
      'the first of two',
      'let a = sqrt(-x[0]); //!\nlet b = log(x[0] - 1);',
      '',
      'first-non-finite',
      /gives NaN/,
    ],
    [
      'overflow in a sum',
      'var v = 3e38;\nv += x[0] * 1e38; //!',
      '',
      'first-non-finite',
      /v = 3e\+38/,
    ],
    [
      'half precision',
      'let v = pack2x16float(vec2f(x[0], x[1] * 1e5)); //!',
      '',
      'first-non-finite',
      /= \(1, 200000\)/,
    ],
  ])('%s', async (_, body, declarations, kind, says) => {
    const text = kernel(body, declarations);
    const { verdict, findings, rows } = await sanitized(text);
    expect(findings).toMatchObject([
      { kind, line: lineWith(text, '//!'), stage: 'copy', message: expect.stringMatching(says) },
    ]);
    expect(rows[0].verdict).toBe('pass');
    expect(verdict).toBe(kind === 'race' || kind === 'out-of-bounds' ? 'fail' : 'pass');
  });
});

describe('nothing is accused in', () => {
  test.each([
    [
      'discarded arms',
      'let far = x[i + 5]; let twice = 2 * far;\nlet v = select(0, at(i), i < 12) + select(twice, 0, i >= 7) + select(0, 1 / f32(l), l > 0);',
      'fn at(k: u32) -> f32 { return x[k]; }',
    ],
    ['short circuits', 'if ((i < 12 && x[i] > 0) || i >= 12 || x[i] > 0) {}', ''],
    [
      'a tree with barriers',
      `${FILLED} for (var r = 4u; r > 0; r >>= 1) { if (l < r) { s[l] += s[l + r]; } workgroupBarrier(); }`,
      TILE,
    ],
    [
      'a barrier in a helper',
      's[l] = 1; sync(); let v = s[7 - l];',
      `${TILE} fn sync() { workgroupBarrier(); }`,
    ],
    [
      'a uniform load',
      'if (l == 0) { s[0] = 1; } if (workgroupUniformLoad(&s[0]) > 0) { s[l] = 2; workgroupBarrier(); }',
      TILE,
    ],
    [
      'atomics',
      'atomicStore(&n, 0); atomicAdd(&n, 1); let old = atomicCompareExchangeWeak(&n, 1, 2).old_value; if (old == 1) { let v = atomicLoad(&n); }',
      'var<workgroup> n: atomic<u32>;',
    ],
    [
      'a vector that one invocation fills',
      'v[l].x = 1; v[l][1] = 2; workgroupBarrier(); let y = v[7 - l];',
      'var<workgroup> v: array<vec2f, 8>;',
    ],
    ['storage after storageBarrier', 'storageBarrier(); if (i < 8) { let v = y[7 - i]; }', ''],
    [
      'members of one struct',
      'if (l == 0) { p[0].a = vec3f(); } else if (l < 4) { p[0].b[l - 1] = 1; } workgroupBarrier(); let v = p[0];',
      PARTS,
    ],
    [
      'names that hide built-ins and added code',
      'let min = max + ks_group; { let l = l + 1; let x = x[l]; }',
      'const max = 3; var<private> ks_group = 1; fn select(a: f32) -> f32 { return a; }',
    ],
    [
      'every statement',
      `var z = 1.0; const K = 2; var w: array<f32, K>; let q = &w[l % K]; *q += z; _ = &y; const_assert K > 1;
      loop { z *= 2; if z > 4 { continue; } continuing { break if z > 100; } } while (z > 1) { z /= 2; }
      switch l { case 0, 1: { break; } case 2, default { z -= modf(z).whole + frexp(z).fract; } } if (i >= arrayLength(&y)) { return; }`,
      '',
    ],
    [
      'an infinity that was given',
      'let v = exp(bitcast<f32>(0xff800000u + u32(x[0]) - 1) - x[0]);',
      '',
    ],
  ])('%s', async (_, body, declarations) => {
    expect(await sanitized(kernel(body, declarations))).toMatchObject({
      verdict: 'pass',
      findings: [],
    });
  });
});

describe('select forgets a bad read only if nothing comes of it:', () => {
  const HELPERS = `var<private> kept: f32; var<workgroup> n: atomic<u32>; struct Box { v: f32 } alias Two = vec2f;
    fn at(k: u32) -> f32 { return x[k]; } fn total(v: f32) -> f32 { return subgroupAdd(v); }
    fn deep(k: u32) -> f32 { return total(x[k]); } fn boxed(v: f32) -> Box { return Box(total(v)); }
    fn keep(v: f32) -> bool { kept = v; return true; } fn both(a: f32, b: f32) -> vec2f { return vec2f(a + b); }
    fn add(to: ptr<function, f32>, v: f32) -> f32 { *to += v; return v; }
    fn pick(v: f32, ok: bool) -> f32 { return select(0, v, ok); }
    fn relay(v: f32, ok: bool) -> f32 { let twice = 2 * v; return pick(twice, ok); }
    fn leak(v: f32, ok: bool) -> f32 { return select(0, v, ok) + v; }
    fn stash(v: f32, ok: bool) -> f32 { kept = v; return select(0, v, ok); }
    fn branch(v: f32, ok: bool) -> f32 { if (v > 3) { return 1; } return select(0, v, ok); }
    fn summed(v: f32, ok: bool) -> f32 { return select(0, subgroupAdd(v), ok); }
    fn either(a: f32, b: f32, ok: bool) -> f32 { return select(a, b, ok); }
    fn pick2(v: vec2f, ok: vec2<bool>) -> vec2f { return select(vec2f(), v, ok); }
    fn synced(n: u32, v: f32, ok: bool) -> f32 { if (select(0u, n, true) > 0) { workgroupBarrier(); } return select(0, v, ok); }`;
  const PAIR = 'let v = vec2f(x[0], x[i]); let first = vec2(true, i < 12); let second = first.yx;';
  const kinds = async (body) => {
    const { findings } = await sanitized(`enable subgroups;\n${kernel(body, HELPERS)}`);
    return findings.map(({ kind }) => kind);
  };

  // Invocations 12 to 15 read past the end at x[i].
  test.each([
    'let w = select(0, subgroupAdd(x[i]), i < 12);',
    'let v = x[i]; let w = select(0, subgroupMax(2 * v), i < 12);',
    'let v = x[i]; let sum = subgroupAdd(v); let w = select(0, sum, i < 12);',
    'let w = select(0, subgroupShuffleDown(x[i], 1), i < 12);',
    'let w = select(0, quadSwapX(x[i]), i < 12);',
    'let w = select(0, subgroupBallot(x[i] > 0).x, i < 12);',
    'let w = select(0, total(x[i]), i < 12);',
    'let w = select(0, deep(i), i < 12);',
    'let first = at(0); let w = select(0, total(at(i)), i < 12);',
    'let w = select(0, boxed(x[i]).v, i < 12);',
    'let v = boxed(x[i]).v; let w = select(0, v, i < 12);',
    'let w = select(false, keep(x[i]), i < 12);',
    'let w = select(false, x[i] > 0 && keep(1), i < 12);',
    'var sum = 0.0; let w = select(0, add(&sum, x[i]), i < 12);',
    'if (l == 0) { atomicStore(&n, 0); } workgroupBarrier(); let w = select(0, atomicAdd(&n, u32(x[i])), i < 12);',
    'let w = select(vec2f(), vec2f(x[0], x[i]), vec2(i < 12, true));',
    'let w = select(vec2f(x[i], x[0]), vec2f(), vec2(false, i >= 12));',
    'let w = select(vec2f(), vec2f(x[i]), vec2(i < 12, true));',
    'let w = select(vec2f(), both(x[i], 1), vec2(i < 12, true));',
    'let w = select(vec2f(), vec2f(x[i], 1).yx, vec2(i < 12, true));',
    'let w = select(vec3f(), vec3f(1, vec2f(x[i])), vec3(false, i < 12, true));',
    'let w = select(vec2f(), vec2f(1, total(x[i])), vec2(true, i < 12));',
    'let w = pick(x[i], i < 13);',
    'let w = pick(1, x[i] > 0);',
    'let w = relay(x[i], i < 13);',
    'let w = leak(x[i], i < 12);',
    'let w = stash(x[i], i < 12);',
    'let w = select(0, stash(x[i], false), i < 12);',
    'let w = branch(x[i], i < 12);',
    'let w = summed(x[i], i < 12);',
    'let w = pick(total(x[i]), i < 12);',
    'let w = pick(boxed(x[i]).v, i < 12);',
    'let w = either(x[i], 0, i < 12);',
    'let w = either(x[i], either(x[0], 0, true), false);',
    'let w = pick(x[0], true) + pick(pick(x[i], true), true);',
    'let w = x[i] + pick(x[0], false);',
    'let v = x[i]; let w = pick(v, i < 12) + v;',
    'for (var k = 0u; k < 2; k++) { let w = pick(x[i * (1 - k)], k == 0); }',
    'let w = pick2(vec2f(x[0], x[i]), vec2(i < 12, true));',
    ...[
      'select(vec2f(), v, second)',
      'select(v, vec2f(), first)',
      'select(vec2f(), v.yx, first)',
      'select(vec2f(), select(vec2f(1), v, l < 8), second)',
      'select(vec2f(), (v).yy, first)',
      'select(vec2f(), v + v.yx, first)',
      'select(vec2f(), v * v.y, first)',
      'select(vec2f(), v * x[i], vec2(true, false))',
      'select(vec2f(), vec2f(v[l % 2]), vec2(true, false))',
      'select(vec2f(), normalize(v), first)',
      'select(vec2f(), mat2x2f(1, 2, 3, 4) * v, first)',
      'select(vec2f(), subgroupAdd(v), first)',
      'select(vec3f(), vec3f(1, v), vec3(first, true))',
      'select(vec2f(), v, first) + v',
      'select(vec2f(), v, first) + v[1]',
      'select(vec2f(), v, true)',
      'pick2(v.yx, first)',
    ].map((value) => `${PAIR} let w = ${value};`),
  ])('a fault in %s', async (body) => {
    expect(await kinds(body)).toEqual(['out-of-bounds']);
  });

  test.each([
    'let w = subgroupAdd(select(0, x[i], i < 12));',
    'let v = x[i]; let w = select(0, v / total(select(0, v, i < 12) + 1), i < 12);',
    'let w = select(subgroupAdd(x[0]), x[i], subgroupAny(true) && i < 12);',
    'let w = select(0, at(i), i < 12) + select(0, at(i + 1), i < 11);',
    'let w = select(vec2f(), vec2f(x[i], x[i + 1]), vec2(i, i + 1) < vec2(12));',
    'let w = select((Two(x[i], at(i + 1))), vec2(1, x[0]), vec2(i, i + 1) >= vec2(12));',
    'let v = x[i]; let w = select(vec4f(), vec4(vec2(0, v), vec2f(x[i + 1])), vec4(true, i < 12, vec2(i < 11)));',
    'let w = select(vec2f(), vec2f(1 / f32(l), x[0]), vec2(l > 0, true));',
    'let w = pick(x[i], i < 12);',
    'let w = pick(1, true) + relay(at(i), i < 12) + pick(x[0], true);',
    'let v = x[i]; let w = either(x[0], v, i < 12) + either(v, either(0, x[i], i < 12), i >= 12);',
    'let w = select(0, leak(x[i], true), i < 12);',
    'let w = synced(1, x[i], i < 12);',
    'let w = pick(1 / f32(l), l > 0);',
    'let w = pick2(vec2f(x[i], x[i + 1]), vec2(i, i + 1) < vec2(12));',
    'let v = vec2f(1 / f32(l), x[0]); let w = select(vec2f(), v, vec2(l > 0, true));',
    'let v = 1 / vec2f(f32(l), 1); let w = select(vec2f(), v, vec2(l > 0, true));',
    ...[
      'select(vec2f(), v, first)',
      'select(v, vec2f(), !first)',
      'select(vec2f(), v.yx, second)',
      'select(vec2f(), select(vec2f(1), v, l < 8), first)',
      'select(vec2f(), fma(-v, (v), vec2f(x[1])) * x[0], first)',
      'select(vec2u(), vec2u(v), first)',
      'select(vec3f(), vec3f(1, v), vec3(true, first))',
      'select(vec2f(), v, first) + v.x + v[0]',
      'select(0, v.y, i < 12)',
      'pick2(2 * v, first)',
    ].map((value) => `${PAIR} let w = ${value};`),
    `${PAIR} let u = v.yx * 2; let w = select(vec2f(), u, second);`,
  ])('none in %s', async (body) => {
    expect(await kinds(body)).toEqual([]);
  });

  test('and the same holds for an infinity', async () => {
    const body = 'let w = select(0, subgroupMin(1 / f32(l)), l > 0);';
    expect(await kinds(body)).toEqual(['first-non-finite']);
  });
});

describe('an overflow that a division hides counts in the components that select keeps:', () => {
  // exp overflows f32 above 88.8, so in the last component alone.
  const START = 'let v = vec3f(x[0], x[1], x[2]) * 40; let zero = vec3f(1, 1, x[0] - 1);';
  const HELPERS = `fn damp(v: vec3f) -> vec3f { let e = exp(v); return vec3f(1) / (1 + e); }
    fn twice(v: vec3f, by: f32) -> vec3f { return by * damp(v); }
    fn turned(v: vec3f) -> vec3f { return damp(v).zyx; }
    fn pick(v: vec3f, ok: vec3<bool>) -> vec3f { return select(vec3f(), v, ok); }`;
  const FRONT = 'vec3(true, l < 8, false)';
  const BACK = 'vec3(false, l < 8, true)';
  const named = async (body) => {
    const { findings } = await sanitized(kernel(`${START} ${body}`, HELPERS));
    return findings.map(({ kind, message }) => `${kind} ${message.replace(/ gives .*/, '')}`);
  };

  test.each([
    'let w = select(vec3f(), v / sqrt(1 + exp(v)), KEPT);',
    'let e = exp(v); let w = select(1 / e, vec3f(), !KEPT);',
    'let e = exp(v); let w = select(vec3f(), 1 / e.zyx, KEPT.zyx);',
    'let w = pick(1 / exp(v), KEPT);',
    'let w = select(vec3f(), select(v, 1 / exp(v), l < 8), KEPT);',
    'let s = select(1 / exp(v), v, v < vec3f()); let w = select(vec3f(), s, KEPT);',
    'let w = select(vec3f(), twice(v, 2), KEPT);',
    'let w = select(vec3f(), damp(-exp(v)), KEPT);',
    'let w = select(vec3f(), vec3f(1, 1, 1 / exp(v).z), KEPT);',
  ])('%s', async (body) => {
    expect(await named(body.replace('KEPT', BACK))).toEqual(['first-non-finite exp(v)']);
    expect(await named(body.replace('KEPT', FRONT))).toEqual([]);
  });

  test.each([
    ['let w = twice(v, 2);', 'exp(v)'],
    [`let w = select(vec3f(), turned(v), ${FRONT});`, 'exp(v)'],
    [`let w = select(vec3f(), v / exp(v.z), ${FRONT});`, 'exp(v.z)'],
    [`let w = select(vec3f(), 1 / exp(100 / zero), ${FRONT});`, 'exp(100 / zero)'],
  ])('%s', async (body, operation) => {
    expect(await named(body)).toEqual([`first-non-finite ${operation}`]);
  });
});

describe('a negative base of pow', () => {
  const found = async (body, name = 'swiftshader') => {
    const { verdict, findings } = await sanitized(kernel(body), {}, { adapter: { name } });
    expect(verdict).toBe('pass');
    return findings.map(({ kind, message }) => `${kind} ${message}`);
  };

  test.each([
    ['let v = pow(-x[1], 3.0);', 'lavapipe', '-x[1] = -2'],
    ['let v = pow(-x[1], 3.0);', 'swiftshader', '-x[1] = -2'],
    ['let v = 1 + pow(-2, x[1]);', 'swiftshader', '-2'],
    ['let v = pow(vec2f(1, -x[0]), vec2(2));', 'lavapipe', 'vec2f(1, -x[0]) = (1, -1)'],
  ])('is told in %s on %s', async (body, adapter, operands) => {
    const [only, ...others] = await found(body, adapter);
    expect(others).toEqual([]);
    expect(only).toMatch(/^first-non-finite pow.*WGSL leaves its result open/);
    expect(only).toContain(`has a negative base: ${operands}, in`);
  });

  test.each([
    'let v = pow(x[1], -3.0) + pow(2, -x[0]) + pow(abs(-x[0]), 2);',
    'let a = f32(l) - 3.5; let v = select(0, pow(a, 3), a > 0);',
    'let a = vec2f(x[0], -x[0]); let v = select(vec2f(), pow(a, vec2(3)), a > vec2f());',
  ])('is not in %s', async (body) => {
    expect(await found(body)).toEqual([]);
  });

  test('whose result is finite hides no later overflow', async () => {
    expect(await found('let a = pow(-x[1], 2.0); let b = exp(100 * x[0]);', 'lavapipe')).toEqual([
      expect.stringContaining('exp(100 * x[0]) gives Inf'),
    ]);
  });
});

describe('a compare-exchange', () => {
  const TRY = 'atomicCompareExchangeWeak(&n, old, old + 1)';
  const notes = async (body) => {
    const text = kernel(
      `atomicStore(&n, 0); workgroupBarrier(); var old = atomicLoad(&n);\n${body}`,
      'var<workgroup> n: atomic<u32>; fn halve(v: u32) -> u32 { return v / 2; }',
    );
    const { verdict, findings } = await sanitized(text);
    expect(verdict).toBe('pass');
    return findings.map(({ kind, line }) => `${kind} ${line}`);
  };

  test.each([
    `${TRY};`,
    `_ = ${TRY};`,
    `let r = ${TRY}; let done = r.exchanged;`,
    `for (var k = 0; k < 2; k++) { let r = ${TRY}; old = r.old_value; }`,
  ])('gets a note in %s', async (body) => {
    expect(await notes(body)).toEqual(['note 9']);
  });

  test.each([
    `loop { let r = ${TRY}; if (r.exchanged) { break; } old = r.old_value; }`,
    `var done = false; while (!done) { let r = ${TRY}; done = r.exchanged; old = r.old_value; }`,
    `while (old < 3) { old = ${TRY}.old_value; }`,
    `let r = halve(${TRY}.old_value);`,
  ])('gets none in %s', async (body) => {
    expect(await notes(body)).toEqual([]);
  });
});

test.each(['max', 'select', 'main'])(
  'overrides and an entry point named %s may hide built-ins',
  async (entry) => {
    const text = kernel(
      'let v = x[l + min + any]; //!',
      'override min = 0u; @id(7) override any = 0u; override all = 2; var<workgroup> s: array<f32, all>;',
    )
      .replace('fn main', `fn ${entry}`)
      .replace('size(8)', 'size(4 * all)');
    const { findings } = await sanitized(text, { stage: { overrides: { min: 2, any: 3 } } });
    expect(findings).toMatchObject([
      {
        line: lineWith(text, '//!'),
        message: expect.stringContaining('x[l + min + any] at index 12'),
      },
    ]);
  },
);

describe('five f16 values, in a binding that has room for six,', () => {
  const outcome = async (body, type = 'f16') => {
    const text = `enable f16;\n${kernel(body, `@group(0) @binding(2) var<storage, read_write> h: array<${type}>;`)}`;
    const options = {
      tensors: { h: { dtype: 'f16', values: [1, 2, 3, 4, 5] } },
      stage: { expect: { inside: { guard: true } } },
    };
    const { findings, rows } = await sanitized(text, options, { adapter: { name: 'lavapipe' } });
    const faults = findings.filter(({ kind }) => kind === 'out-of-bounds');
    return [rows[0].verdict, ...faults.map(({ message }) => message.replace(/.*?\) /, ''))];
  };
  const PAST = 'at index 5, but the length of h is 5.';

  test.each([
    ['if (i <= 5) { h[i] = 1; }', ['fail', `writes h[i] ${PAST}`]],
    ['if (i == 0) { h[0] = h[5]; }', ['pass', `reads h[5] ${PAST}`]],
    [
      'if (i < arrayLength(&h)) { h[0 + i] = 1; } else if (i == 9) { let v = h[i - 4]; }',
      ['pass', `reads h[i - 4] ${PAST}`],
    ],
    ['if (i < 5) { h[i] = select(0, h[i + 1], false); }', ['pass']],
    ['if (i < arrayLength(&h)) { h[i] *= 2; }', ['pass']],
    // On the device, the length of 6 does lead past the end of x.
    [
      'if (i < arrayLength(&h)) { h[i] = f16(x[i + 7]); }',
      ['pass', 'reads x[i + 7] at index 12, but the length of x is 12.'],
    ],
  ])('in %s', async (body, expected) => {
    expect(await outcome(body)).toEqual(expected);
  });

  test('leave a partly filled element legal', async () => {
    expect(await outcome('if (i < 3) { h[i] = vec2h(); }', 'vec2h')).toEqual(['pass']);
  });
});

test.each(['swiftshader', 'lavapipe'])(
  'the one bad read among 200 unrolled selects is found on %s',
  async (name) => {
    const lines = Array.from(
      { length: 200 },
      (_, k) => `sum += select(0, x[l + ${k}], l + ${k} < ${k === 150 ? 151 : 12});`,
    );
    const text = kernel(`var sum = 0.0;\n${lines.join('\n')}`);
    expect((await sanitized(text, {}, { adapter: { name } })).findings).toMatchObject([
      { kind: 'out-of-bounds', line: lineWith(text, '< 151') },
    ]);
  },
);

test('faults on many lines are all found, in the order of the source', async () => {
  const text = kernel(
    'let a = x[i + 1];\nlet b = x[i + 2];\nlet c = s[l];\nt = 1;',
    `${TILE} var<workgroup> t: u32;`,
  );
  const { findings } = await sanitized(text);
  expect(findings.map(({ kind, line }) => `${line} ${kind}`)).toEqual([
    '8 out-of-bounds',
    '9 out-of-bounds',
    '10 uninitialized',
    '11 race',
  ]);
});

test.each(['swiftshader', 'lavapipe'])(
  'every pair of racing lines is named, whichever ran last, on %s',
  async (name) => {
    const text = kernel(
      'if (l == 0) { t = 1; }\nif (l == 0) { t = 2; }\nif (l == 7) { let a = t; }\nif (l == 0) { t = 3; }',
      'var<workgroup> t: u32;',
    );
    const { findings } = await sanitized(text, {}, { adapter: { name } });
    expect(findings.map(({ line, related }) => `${related.line} ${line}`).sort()).toEqual([
      '10 11',
      '8 10',
      '9 10',
    ]);
  },
);

test('a line is that of the file as written', async () => {
  const files = {
    'part.wgsl': '#ifdef NEVER\nx\n#endif\nfn at(k: u32) -> f32 {\n  return x[k + SHIFT];\n}',
  };
  const { findings } = await sanitized(kernel('let v = at(l);', '#include "part.wgsl"'), {
    files,
    stage: { defines: { SHIFT: 5 } },
  });
  expect(findings).toMatchObject([
    { file: expect.stringMatching(/part\.wgsl$/), line: 5, column: 10 },
  ]);
  expect(findings[0].message).toContain('x[k + SHIFT] at index 12');
});

test('a statement that an include repeats is named where it is defined', async () => {
  const text = kernel('var v = 0.0;\n#define EACH v += x[l + I]\n#include "twice.wgsl"');
  const { findings } = await sanitized(text, { files: TWICE });
  expect(findings).toMatchObject([
    { file: expect.stringMatching(/k\.wgsl$/), line: lineWith(text, '#define') },
  ]);
  expect(findings[0].message).toContain('reads x[l + I] at index 12');
});

test('a kernel that uses every storage binding is checked too', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `b${index}`);
  const declarations = names.map(
    (name, at) => `@group(0) @binding(${at + 2}) var<storage, read> ${name}: array<f32>;`,
  );
  const text = kernel(
    `if (i < arrayLength(&y)) { let v = x[u32(y[i] + ${names.map((name) => `${name}[0]`).join(' + ')})]; } //!`,
    declarations.join(' '),
  );
  const tensors = Object.fromEntries(names.map((name) => [name, { values: [0] }]));
  expect((await sanitized(text, { tensors })).findings).toMatchObject([
    { kind: 'out-of-bounds', line: lineWith(text, '//!'), invocation: { global: [11, 0, 0] } },
  ]);
});

test('a later pass, step and indirect size see what came before', async () => {
  const advance = `@group(0) @binding(0) var<storage, read_write> size: array<u32>;
    @compute @workgroup_size(1) fn main() { size[0] += 1; }`;
  const { findings } = await sanitized(kernel('let v = x[i / 2];'), {
    steps: 3,
    stepName: 'token',
    files: { 'advance.wgsl': advance },
    tensors: { size: { dtype: 'u32', values: [1, 1, 1], state: true } },
    stage: {
      shader: undefined,
      workgroups: undefined,
      passes: [
        { shader: 'advance.wgsl', workgroups: [1] },
        { shader: 'k.wgsl', indirect: 'size' },
      ],
    },
  });
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(
      /^Invocation 24 \(workgroup 3, local 0\) .* In stage "copy" at token 2\.$/,
    ),
  ]);
});

test('state is carried through more steps than one trip holds', async () => {
  const text = kernel(
    'if (i == 0) { n += 1; let v = x[n / 25]; }',
    '@group(0) @binding(2) var<storage, read_write> n: u32;',
  );
  const { findings } = await sanitized(text, {
    steps: 300,
    tensors: { n: { dtype: 'u32', values: [0], state: true } },
  });
  expect(findings).toMatchObject([{ message: expect.stringContaining('at step 299.') }]);
});

describe('what cannot be checked is reported:', () => {
  /** Sanitizes the case's one pass, as if the adapter's bindings were this small. */
  async function withLimit(path, maxStorageBufferBindingSize) {
    const session = new Session(context, { ...QUICK, case: path }, new AbortController().signal);
    const [pass] = launchesOf(await session.blueprint());
    const relauncher = new Relauncher(session.evaluation());
    const dispatch = await relauncher.dispatchOf(pass);
    const limits = { ...dispatch.limits, maxStorageBufferBindingSize };
    return new Sanitizer({ ...dispatch, limits }).run(relauncher.relaunch(pass), () => false);
  }

  test('memory whose shadow takes too many launches', async () => {
    const text = kernel('s[select(l, 0, i == 7999)] = 1;', TILE);
    const path = copyCase(text, { stage: { workgroups: [1000] } });
    expect(await withLimit(path, 32_768)).toMatchObject([
      { kind: 'race', invocation: { workgroup: [999, 0, 0] } },
    ]);
    expect(await withLimit(path, 22_000)).toMatchObject([
      { kind: 'note', message: expect.stringMatching(/^Only the first \d+%/) },
    ]);
  });

  test('an unknown built-in that takes a pointer', async () => {
    const text = kernel('let m = futureLoad(&s, 0);', TILE);
    const limits = { maxStorageBuffersPerShaderStage: 8, maxStorageBufferBindingSize: 2 ** 27 };
    const bindings = [0, 1].map((binding) => ({ group: 0, binding, size: 48 }));
    const dispatch = {
      shader: shaderOf(text),
      entry: 'main',
      overrides: {},
      workgroups: [1, 1, 1],
      bindings,
      limits,
    };
    // No adapter has this built-in, so the launch is left out.
    const findings = await new Sanitizer(dispatch).run(
      async (_, { readBytes }) => new Uint8Array(readBytes),
      () => false,
    );
    expect(findings).toMatchObject([
      {
        kind: 'note',
        line: 8,
        message: expect.stringContaining('What futureLoad does to s'),
      },
    ]);
  });

  test('a launch that does not end, which is no pass', async () => {
    const path = copyCase(kernel('while (x[0] > 0) { y[0] += 1; }'));
    expect(
      await sanitizerApi(context).sanitize({ ...QUICK, case: path, timeoutSeconds: 0.05 }),
    ).toMatchObject({
      verdict: 'error',
      findings: [
        { kind: 'timeout', message: expect.stringContaining('did not check stage "copy"') },
      ],
    });
  });
});

describe('a waiver', () => {
  const text = kernel('let a = x[i];\ns[0] = 1;\nif (l == 1) { let b = s[0]; }', TILE);
  const outcome = async (...waive) => {
    const { verdict, findings } = await sanitized(text, {
      waive: waive.map((it) => ({ reason: 'meant', ...it })),
    });
    return [verdict, ...findings.map(({ kind }) => kind)];
  };

  const BOUNDS = { kind: 'out-of-bounds', line: 8, file: 'k.wgsl' };
  const WRITERS = { kind: 'race', line: 9 };

  test.each([
    [9, 10],
    [10, 9],
  ])(
    'turns the findings that it names into notes, with lines %i and %i',
    async (line, otherLine) => {
      expect(await outcome(BOUNDS, WRITERS, { kind: 'race', line, otherLine })).toEqual([
        'pass',
        'note',
        'note',
        'note',
      ]);
    },
  );

  test('of a race within a line leaves its race with another, and says what would waive that', async () => {
    const waive = [BOUNDS, WRITERS].map((it) => ({ reason: 'meant', ...it }));
    const { verdict, findings } = await sanitized(text, { waive });
    expect(verdict).toBe('fail');
    expect(findings.at(-1).message).toContain(
      'add { kind: race, file: k.wgsl, line: 10, otherLine: 9, reason',
    );
  });

  test('of a race across files names either line, or both', async () => {
    const files = { 'part.wgsl': `${'\n'.repeat(7)}fn peek() -> f32 { return s[0]; }` };
    const across =
      kernel('if (l == 0) { s[0] = 1; } else { _ = peek(); }', TILE) + '\n#include "part.wgsl"';
    const verdictWith = async (more) =>
      (
        await sanitized(across, {
          files,
          waive: [{ kind: 'race', line: 8, reason: 'meant', ...more }],
        })
      ).verdict;
    expect(await verdictWith({ file: 'k.wgsl' })).toBe('pass');
    expect(await verdictWith({ file: 'k.wgsl', otherLine: 8 })).toBe('fail');
    expect(await verdictWith({ file: 'k.wgsl', otherFile: 'part.wgsl' })).toBe('pass');
  });

  test('hides no other line, kind or file', async () => {
    expect(await outcome({ kind: 'out-of-bounds', line: 8 }, { kind: 'race', line: 10 })).toEqual([
      'fail',
      'note',
      'race',
      'note',
    ]);
    expect(
      await outcome({ kind: 'race', line: 8 }, { kind: 'race', line: 9, file: 'other.wgsl' }),
    ).toEqual(['fail', 'out-of-bounds', 'race', 'race', 'note', 'note']);
  });

  test('needs a reason', async () => {
    expect(await outcome({ kind: 'race', line: 9, reason: ' ' })).toEqual(['error', 'input']);
  });
});

test('the command line fails right numbers only with --sanitize', () => {
  const words = ['run', copyCase(kernel('let v = x[i];')), '--adapter', 'swiftshader'];
  expect(kernelscope(words).status).toBe(0);
  const { status, stdout } = kernelscope([...words, '--sanitize']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/k\.wgsl:8:9: out-of-bounds: [^]*Sanitizer: a fault/);
});

test('a background check neither holds up a plain run nor takes its runner down', async () => {
  const request = {
    ...QUICK,
    case: copyCase(kernel('while (x[0] > 0) { y[0] += 1; }')),
    lane: 'endless',
  };
  const warm = () =>
    context
      .service(Runners)
      .use(QUICK.adapter, new AbortController().signal, async (runner) => runner);
  const before = await warm();
  const stopped = expect(sanitizerApi(context).sanitize(request)).rejects.toThrow('Stopped');
  await new Promise((resolve) => setTimeout(resolve, 1500));
  expect((await runPath(copyCase(kernel('let unseen = 1;')), QUICK)).verdict).toBe('pass');
  context.lanes.stop('endless');
  await stopped;
  expect(await warm()).toBe(before);
});

test('small dispatches of any size share one text, and are each held to their own length', async () => {
  const text = kernel('if (i == 12) { y[i] = x[i]; }');
  const outcomes = [];
  for (const [length, groups] of [
    [12, 2],
    [13, 3],
  ]) {
    const tensors = { x: { shape: [length], formula: 'i + 1' }, y: { shape: [length] } };
    const request = {
      ...QUICK,
      case: copyCase(text, { tensors, stage: { workgroups: [groups] } }),
    };
    const session = new Session(context, request, new AbortController().signal);
    const [pass] = launchesOf(await session.blueprint());
    const relauncher = new Relauncher(session.evaluation());
    const texts = new Set();
    const findings = await new Sanitizer(await relauncher.dispatchOf(pass)).run(
      (rewritten, extra) =>
        relauncher
          .relaunch(pass)(rewritten, extra)
          .finally(() => texts.add(rewritten)),
      () => false,
    );
    outcomes.push({ texts, kinds: findings.map(({ kind }) => kind) });
  }
  expect(outcomes.map(({ kinds }) => kinds)).toEqual([['out-of-bounds', 'out-of-bounds'], []]);
  expect(outcomes[0].texts).toEqual(outcomes[1].texts);
});

test("the compiler's own lines stay lines in the terminal", () => {
  const { stdout, stderr } = kernelscope(['run', copyCase(kernel('let v = max(1);'))]);
  expect(stdout + stderr).toMatch(/compile: no matching call.*\n {4}\d+ candidate functions/);
});
