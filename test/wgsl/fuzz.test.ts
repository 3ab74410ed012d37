import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KernelscopeError } from '../../src/core/errors';
import { reflect } from '../../src/core/wgsl/reflect';
import { locate } from '../../src/core/wgsl/shader';
import { shaderOf } from './shaders';

const numRuns = Number(process.env.FUZZ_RUNS ?? 2000);

const pieces = (text) => fc.constantFrom(...text.split(' '));
const spaced = (piece, maxLength) => fc.array(piece, { maxLength }).map((list) => list.join(' '));
const token = fc.oneof(
  {
    weight: 12,
    arbitrary: pieces('A B C 0 1 0x 7u ( ) ! && || / % << - defined \\ // /* */ " # é "part"'),
  },
  fc.string({ unit: 'binary', maxLength: 2 }),
);
const line = fc.oneof(
  spaced(token, 5),
  fc
    .tuple(pieces('#define #undef #ifdef #if #elif #else #endif #include #'), spaced(token, 4))
    .map((parts) => parts.join(' ')),
  fc
    .tuple(pieces('A B C'), spaced(pieces('A B C 1 +'), 3))
    .map(([name, value]) => `#define ${name} ${value}`),
  spaced(token, 3).map((body) => `#ifdef A\n${body}\n#else\nB ${body}\n#endif`),
  fc.constant('#include "part"'),
);
const file = fc
  .tuple(fc.array(line, { maxLength: 6 }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, ending]) => lines.join(ending));

function orRefusal(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof KernelscopeError)) throw error;
    expect(error.findings[0].line).toBeGreaterThan(0);
  }
}

test('any text is preprocessed with a true map, or refused with a place', () => {
  fc.assert(
    fc.property(file, file, (main, part) =>
      orRefusal(() => {
        const shader = shaderOf(main, { files: { '/k/part': part } });
        for (const { index, 0: character } of shader.text.matchAll(/[é%]/g)) {
          const at = locate(shader, index);
          const lines = (at.file === '/k/part' ? part : main)
            .replace(/^\uFEFF/, '')
            .split(/\r\n?|\n/);
          const written = lines[at.line - 1][at.column - 1];
          if (
            !Object.keys(shader.macros).some((name) => name.startsWith(written)) &&
            !/[ABC]/.test(written)
          ) {
            expect(written).toBe(character);
          }
        }
      }),
    ),
    { seed: 1, numRuns },
  );
}, 0);

const KERNEL = `enable f16 ; const N = 4 ; override W : u32 = N * 2 ; alias V = vec3 < f32 > ;
struct S { @align( 16 ) a : V , @size( 32 ) b : array < f16 , N > , c : array < u32 > }
@group( 0 ) @binding( N ) var < storage , read_write > s : S ;
fn put ( p : ptr < storage , S , read_write > ) { let q = & ( * p ) . a ; * q = V ( 1 ) ; }
@compute @workgroup_size( W , 1 ) fn main ( ) { put ( & s ) ; s . c [ 0 ] ++ ; }`.split(/\s+/);

test('a damaged kernel is reflected, or refused with a place', () => {
  const change = fc.tuple(
    fc.nat(KERNEL.length - 1),
    fc.constantFrom('', 'S', 'put', 'q', '-1', ...KERNEL),
  );
  fc.assert(
    fc.property(fc.array(change, { maxLength: 3 }), (changes) =>
      orRefusal(() => {
        const text = changes
          .reduce((tokens, [at, next]) => tokens.with(at, next), KERNEL)
          .join(' ');
        for (const entry of reflect(shaderOf(text)).entries) entry.workgroupSize({ W: 3 });
      }),
    ),
    { seed: 1, numRuns },
  );
}, 0);
