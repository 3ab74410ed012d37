import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withFault } from '../../src/core/protocol/mutate';
import { boundsOf } from '../../src/core/wgsl/mutate/bounds';
import { faultsOf } from '../../src/core/wgsl/mutate';
import { descendants, Tree } from '../../src/core/wgsl/mutate/tree';
import { parse } from '../../src/core/wgsl/parse';
import { preprocess } from '../../src/core/wgsl/preprocess';

const shaderOf = (text, defines = {}) =>
  preprocess({ file: '/k.wgsl', defines, includePaths: [], resolve, readText: () => text });

const kernel = (body, more = '') => `${more}
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage, read_write> u: array<u32>;
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  ${body}
}`;

const made = (body, more?, defines?) =>
  faultsOf(shaderOf(kernel(body, more), defines), 'main').map(({ description }) => description);

describe('mutants are made', () => {
  test.each([
    ['if (i < u[0]) { y[i] = y[0]; }', 'i < u[0] → i <= u[0]'],
    ['if (i < u[0]) { y[i] = y[0]; }', 'i < u[0] → true'],
    ['if (i >= u[0]) { return; } y[i] = y[0];', 'i >= u[0] → false'],
    ['if (i < u[0] && i > u[1]) { y[i] = y[0]; }', 'i < u[0] && i > u[1] → i < u[0]'],
    ['y[i] = y[0] + y[1];', 'y[0] + y[1] → y[0] - y[1]'],
    ['y[i] = y[0];', 'y[i] → y[i + 1]'],
    ['y[i >> 1u] = y[0];', 'y[i >> 1u] → y[(i >> 1u) + 1]'],
    ['y[i] = y[0] + 1e-6;', 'y[0] + 1e-6 → y[0]'],
    ['y[i] = y[0] * 0.5f;', 'y[0] * 0.5f → y[0] * 1.0f'],
    ['y[i] = max(y[0], -3e38);', 'max(y[0], -3e38) → max(y[0], -0.0)'],
    ['u[i] = u[0] >> 4u;', 'u[0] >> 4u → u[0] << 4u'],
    ['u[i] = u[0] >> 4u;', 'u[0] >> 4u → u[0] >> 5u'],
    ['u[i] = u[0] & 0xffu;', 'u[0] & 0xffu → u[0] & 0x7fu'],
    ['u[i] = u[0] & 0xffu;', 'u[0] & 0xffu → u[0]'],
    ['u[i] = u[0] | u[1] | u[2];', 'u[0] | u[1] → (u[0] & u[1])'],
    ['for (var k = 0u; k < i; k += 4u) { y[i] += y[k]; }', 'k < i → k + 4u < i'],
    ['for (var k = 0u; k < i; k++) { y[i] += y[k]; }', 'y[i] += y[k] → y[i] = y[k]'],
    [
      'for (var k = 1u; k < i; k++) { y[k - 1u] = y[k]; }',
      'var k = 1u; k < i; k++ → var k = u32(i) - 1; k + 1 > 1u; k--',
    ],
    ['y[i] = y[0]; storageBarrier(); y[0] = y[i];', 'drop storageBarrier();'],
    ['y[i] = y[0];', 'drop y[i] = y[0];'],
  ])('%s: %s', (body, description) => {
    expect(made(body)).toContain(description);
  });

  test('where only the defines of this case hide them', () => {
    expect(made('y[i * STRIDE] = y[0];', '', { STRIDE: '1' })).toContain('i * STRIDE → i');
    expect(made('if (lane < SIZE) { y[i] = y[0]; }', '', { SIZE: '64' })).toContain(
      'lane < SIZE → true',
    );
  });
});

describe('provably equivalent mutants are not made', () => {
  test.each([
    ['y[i] = select(y[0], y[1], y[0] < y[1]);', /<=/],
    ['var m = y[0]; if (y[i] > m) { m = y[i]; } y[0] = m;', />=/],
    ['if (lane < 64u) { y[i] = y[0]; }', /<=|true/],
    ['for (var k = 0u; k < 4u; k++) { if (k < 8u) { y[k] = y[i]; } }', /k <= 8u|true/],
    ['u[i] = (u[0] >> 24u) & 255u;', /& 255u → \(u\[0\] >> 24u\)$/],
    ['u[i] = (u[0] & 255u) << 24u;', /& 255u → u\[0\]$/],
    ['u[i] = u[0] + 0u;', /- 0u|→ u\[0\]$/],
    ['u[i] = u[0] / 1u;', /\* 1u|→ u\[0\]$/],
    ['let unused = y[7] + 2.0; y[i] = y[0];', /y\[7/],
    ['var v = 3.0; if (i < u[0]) { v = y[0]; } else { v = y[1]; } y[i] = v;', /var v/],
    [
      'var a: array<f32, 4>; for (var k = 0; k < 4; k++) { a[k] = 0.0; } y[i] = a[i];',
      /k <|drop a/,
    ],
    ['y[i] = y[0]; return;', /drop return/],
    ['var s = 0.0; for (var k = 0u; k < i; k++) { s += y[k]; } y[i] = s;', /k--/],
  ])('%s', (body, unwanted) => {
    expect(made(body).length).toBeGreaterThan(0);
    expect(made(body).filter((description) => unwanted.test(description))).toEqual([]);
  });

  test('a clear that an outer loop repeats does matter', () => {
    const body = 'var s: f32; for (var k = 0u; k < i; k++) { s = 0.0; s += y[k]; y[k] = s; }';
    expect(made(body)).toContain('drop s = 0.0;');
  });

  test('nor in sizes, or in code that the entry point does not reach', () => {
    const more = 'const TILE = 16; var<workgroup> t: array<f32, TILE>; fn other() { y[77] = 1.0; }';
    expect(made('y[i] = t[i % TILE];', more).join()).not.toMatch(/16|77/);
  });

  test('the bounds of an expression hold its value', () => {
    const operators = {
      '+': (a, b) => a + b,
      '-': (a, b) => a - b,
      '*': (a, b) => a * b,
      '&': (a, b) => a & b,
      '/': (a, b) => (b ? a / b : a),
      '%': (a, b) => (b ? a % b : 0n),
      '>>': (a, b) => a >> (b % 32n),
      '<<': (a, b) => a << (b % 32n),
    };
    const { tree: expressions } = fc.letrec((tie) => ({
      tree: fc.oneof({ maxDepth: 4 }, fc.constantFrom('lane', 'i'), tie('node')),
      node: fc.tuple(
        tie('tree'),
        fc.constantFrom(...Object.keys(operators)),
        fc.oneof(tie('tree'), fc.integer({ min: 1, max: 31 })),
      ),
    }));
    const text = (it) =>
      Array.isArray(it) ? `(${text(it[0])} ${it[1]} ${text(it[2])})` : `${it}${it >= 0 ? 'u' : ''}`;
    const value = (it, names) =>
      Array.isArray(it)
        ? BigInt.asUintN(32, operators[it[1]](value(it[0], names), value(it[2], names)))
        : BigInt(names[it] ?? it);
    const names = fc.record({ lane: fc.nat(63), i: fc.nat({ max: 2 ** 32 - 1 }) });
    fc.assert(
      fc.property(expressions, names, (expression, given) => {
        const tree = new Tree(parse(shaderOf(kernel(`u[0] = ${text(expression)};`))));
        const [{ rhs }] = descendants(tree.program.all('fn')[0], 'assign');
        const [least, greatest] = boundsOf(tree, rhs);
        expect(Number(value(expression, given))).toBeGreaterThanOrEqual(least);
        expect(Number(value(expression, given))).toBeLessThanOrEqual(greatest);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a mutant is an edit of the file as written', () => {
  const names = (text) =>
    faultsOf(shaderOf(text), 'main').map((it) => [it.in, it.replace, it.with, it.occurrence]);
  const body = 'y[i] = y[0]; storageBarrier();\n y[0] = y[i] +\n // Why.\n 2.0; storageBarrier();';

  test('its name outlives comments, line ends and other code', () => {
    const edited = `\uFEFF// New.\nfn added() {}\n${kernel(body)}`.replaceAll('\n', '\r\n');
    expect(names(edited)).toEqual(names(kernel(body)));
    expect(names(edited)).toContainEqual(['main', 'storageBarrier();', '', 2]);
  });

  test('it keeps the numbers of later lines', () => {
    const text = kernel(body);
    for (const fault of faultsOf(shaderOf(text), 'main'))
      expect(withFault(text, fault).split('\n').length).toBe(text.split('\n').length);
  });

  test('it never cuts into a macro', () => {
    const descriptions = made('y[i] = y[OFFSET * i];', '#define OFFSET 1 + 2');
    expect(descriptions).toContain('y[OFFSET * i] → y[OFFSET * i + 1]');
    expect(descriptions.join()).not.toMatch(/2/);
  });

  test('every mutant of the plain shipped kernels parses', () => {
    const texts = readdirSync('shaders', { recursive: true })
      .filter((name) => name.endsWith('.wgsl'))
      .map((name) => readFileSync(resolve('shaders', name), 'utf8'))
      .filter((text) => !/^#/m.test(text) && text.includes('fn main'));
    expect(texts.length).toBeGreaterThan(1);
    for (const text of texts)
      for (const fault of faultsOf(shaderOf(text), 'main')) parse(shaderOf(withFault(text, fault)));
  });
});
