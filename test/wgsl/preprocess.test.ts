import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KernelscopeError } from '../../src/core/errors';
import { locate, splice, writtenText } from '../../src/core/wgsl/shader';
import { shaderOf } from './shaders';

const words = (text, options) => shaderOf(text, options).text.trim().split(/\s+/).join(' ');

function refusal(text, options) {
  try {
    shaderOf(text, options);
  } catch (error) {
    expect(error).toBeInstanceOf(KernelscopeError);
    return error.findings[0];
  }
  throw new Error('It was accepted.');
}

describe('directives', () => {
  test.each([
    ['a macro in a macro', '#define A B + 1\n#define B 2\nA', '2 + 1'],
    ['whole words only', '#define N 4\nN N2 _N 1N x.N éN', '4 N2 _N 1N x.4 éN'],
    ['a redefinition', '#define A B\n#define B 1\nA\n#define B 2\nA\n#undef B\nA', '1 2 B'],
    ['an empty macro', '#define E\na E b', 'a b'],
    ['a comment after a value', '#define N 4 // lanes\nf(N);', 'f(4);'],
    ['a continued line', '#if 0 || \\\n  1\nyes\n#endif // done', 'yes'],
    ['comments after operands', '#ifdef A // a\n#else /* b */\nb\n#endif// A', 'b'],
    ['the first true branch', '#if 0\na\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif', 'b'],
    ['a dead nested branch', '#if 0\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif', 'c'],
    ['a bad condition in dead code', '#if 0\n#if (\n#endif\n#error no\n#endif\nok', 'ok'],
    ['spaces around the sign', '  #  ifndef A\na\n\t#endif', 'a'],
    ['a heading in a nested comment', '/* /* */\n# Title\n*/ a /* b */ c // d', 'a c'],
    [
      'names of JavaScript',
      'constructor __proto__\n#ifdef toString\nx\n#endif',
      'constructor __proto__',
    ],
  ])('%s', (_, text, expected) => {
    expect(words(text)).toBe(expected);
  });

  test.each([
    ['defined(ON) && !defined OFF', true],
    ['ON', true],
    ['OFF', false],
    ['2 + 3 * 4 == 14 && 7 / 2 == 3 && -7 / 2 == -3 && 7 % 4 == 3', true],
    ['10 - 3 - 2 == 5 && 1 << 2 + 1 == 8', true],
    ['SUM * 2 == 6', true],
    ['SIZE == 0x20 && SIZE >= 32 && SIZE != 31', true],
    ['0 != 0 && 1 / 0', false],
    ['(6 & 3 | 8) == 10', true],
  ])('#if %s', (condition, holds) => {
    const defines = { ON: '', SUM: '1 + 2', SIZE: '32u' };
    expect(words(`#if ${condition}\nyes\n#else\nno\n#endif`, { defines })).toBe(
      holds ? 'yes' : 'no',
    );
  });

  test("the host's defines beat the file's", () => {
    expect(words('#define N 1\nN\n#undef N\nN', { defines: { N: '7' } })).toBe('7 7');
  });

  test('includes are sought beside the file, beside the kernel, then on the paths', () => {
    const files = {
      '/k/sub/a.wgsl': '#include "b.wgsl"\n#include "c.wgsl"\n#include <d e.wgsl>',
      '/k/sub/b.wgsl': 'near',
      '/k/b.wgsl': 'far',
      '/k/c.wgsl': 'kernel',
      '/lib/d e.wgsl': '#ifndef D\n#define D\n#include "d e.wgsl"\npath\n#endif',
    };
    const options = { files, includePaths: ['/lib'] };
    expect(words('#include "sub/a.wgsl"', options)).toBe('near kernel path');
    expect(shaderOf('#include "sub/a.wgsl"', options).files).not.toContain('/k/b.wgsl');
  });

  test('it lists dropped lines, macros and switches', () => {
    const files = { '/k/part.wgsl': '#ifdef B\nb\n#else\nnot_b\n#endif' };
    const text =
      '#ifdef A\n#if X\nx\n#endif\n#else\n#define N M*2\n#endif\n#include "part.wgsl"\n#define B\n#include "part.wgsl"';
    expect(shaderOf(text, { files, defines: { M: '3' } })).toMatchObject({
      inactive: { '/k/main.wgsl': [[2, 4]], '/k/part.wgsl': [] },
      macros: { M: '3', N: '3*2', B: '' },
      tested: ['A', 'B'],
    });
  });
});

describe('refusals', () => {
  const doubling = (leaf) =>
    Array.from({ length: 60 }, (_, n) => `#define M${n + 1} M${n} M${n}`).join('\n') +
    `\n#define M0 ${leaf}\n`;

  test.each([
    ['a\n  #elseif B', 2, 3, 'not a directive'],
    ['#if 1\n#else if 2\n#endif', 2, 1, '"#elif"'],
    ['#if 1\n#else\n#else\n#endif', 3, 1, 'after #else'],
    ['a\n#ifdef A\nb', 2, 1, 'no #endif'],
    ['a\n#ifdef A || B\n#endif', 2, 1, '"|| B" after #ifdef A'],
    ['#ifndef A B\n#endif', 1, 1, '"B" after #ifndef A'],
    ['#undef A, B', 1, 1, '", B" after #undef A'],
    ['#if 0\n#else B\n#endif', 2, 1, '"B" after #else'],
    ['#if 0\n#else ifdef B\n#endif', 2, 1, '"#elif"'],
    ['#if 1\n#endif y = 1;', 2, 1, '"y = 1;" after #endif'],
    ['#include "a.wgsl" "b.wgsl"', 1, 1, 'after #include "a.wgsl"'],
    ['#endif', 1, 1, 'no #if'],
    ['#if 1 2\n#endif', 1, 1, 'expected an operator'],
    ['#define F(x) x', 1, 1, 'no arguments'],
    ['#define A B\n#define B A\nlet x = A;', 3, 9, 'A → B → A'],
    ['\n#include "gone.wgsl"', 2, 1, 'Cannot find "gone.wgsl"'],
    ['#include "main.wgsl"', 1, 1, 'main.wgsl → main.wgsl'],
    ['a\n/* b\nc', 2, 1, 'never ends'],
    ['#error set TYPE', 1, 1, 'set TYPE'],
    [`${doubling('x')}M60`, 62, 1, 'limit'],
    [`${doubling('1').replaceAll(/(M\d+) (M\d+)$/gm, '$1+$2')}#if M60\n#endif`, 62, 1, 'limit'],
    [`#if ${'('.repeat(100_000)}\n#endif`, 1, 1, 'limit'],
  ])('case %#', (text, line, column, says) => {
    const finding = refusal(text);
    expect(finding).toMatchObject({ kind: 'compile', file: '/k/main.wgsl', line, column });
    expect(finding.message).toContain(says);
  });

  test('an include bomb', () => {
    const twice = (n) => `#include "${n}"\n#include "${n}"`;
    const files = Object.fromEntries(
      Array.from({ length: 50 }, (_, n) => [`/k/${n}`, n ? twice(n - 1) : '']),
    );
    expect(refusal(twice(49), { files }).message).toContain('limit');
  });
});

describe('the map', () => {
  test.each(['\n', '\r\n', '\r'])('survives macros, includes and the line ending %j', (ending) => {
    const text = [
      '\uFEFFfirst',
      '#define LONG_NAME 1',
      '#include "a.wgsl"',
      '/* é */ f(LONG_NAME, after);',
    ];
    const shader = shaderOf(text.join(ending), { files: { '/k/a.wgsl': `${ending}  inside` } });
    const at = (word) => locate(shader, shader.text.indexOf(word));
    expect(at('first')).toEqual({ file: '/k/main.wgsl', line: 1, column: 1 });
    expect(at('inside')).toEqual({ file: '/k/a.wgsl', line: 2, column: 3 });
    expect(at('1')).toMatchObject({ line: 4, column: 11 });
    expect(at('after')).toMatchObject({ line: 4, column: 22 });
    const start = shader.text.indexOf('f(');
    expect(writtenText(shader, { start, end: start + 3 })).toBe('f(LONG_NAME');
  });

  test.each([
    ['a statement', '{ const I = 0u; EACH; }', 'main', 2],
    ['a statement on a line of its own', '{\n  EACH\n}', 'main', 2],
    ['a part of a statement', 'let v = EACH;', 'a', 1],
    ['the start of a statement', 'EACH.x = 1;', 'a', 1],
    ['its own macro', '#define EACH store(1)\n\nEACH;', 'a', 3],
  ])('where an include runs %s', (_, included, file, line) => {
    const text = 'first\n#define EACH store(I)\n#include "a.wgsl"\nEACH;';
    const shader = shaderOf(text, { files: { '/k/a.wgsl': included } });
    const at = (offset) => locate(shader, offset);
    expect(at(shader.text.indexOf('store'))).toMatchObject({ file: `/k/${file}.wgsl`, line });
    expect(at(shader.text.lastIndexOf('store'))).toMatchObject({ file: '/k/main.wgsl', line: 4 });
  });

  test('every character that a splice keeps stays where it was written', () => {
    const shader = shaderOf('#define N 1234\nab N cd\nef N N\ngh');
    const cuts = fc.uniqueArray(fc.nat(shader.text.length), { minLength: 4, maxLength: 4 });
    fc.assert(
      fc.property(cuts, fc.nat(5), (points, size) => {
        const [a, b, c, d] = points.toSorted((x, y) => x - y);
        const text = '@'.repeat(size);
        const spliced = splice(shader, [
          { start: c, end: d, text },
          { start: a, end: b, text },
        ]);
        const kept = shader.text
          .split('')
          .flatMap((_, at) =>
            (at >= a && at < b) || (at >= c && at < d) ? [] : [locate(shader, at)],
          );
        const found = spliced.text
          .split('')
          .flatMap((character, at) => (character === '@' ? [] : [locate(spliced, at)]));
        expect(found).toEqual(kept);
      }),
      { seed: 1 },
    );
  });
});
