import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCase } from '../../src/main/engine/run/run-case';
import { context, DOUBLE, doubling, run, runPath, writeCase } from './cases';

const GRID = {
  values: [
    [1, 2, 3],
    [4, 5, 6],
  ],
};

const holds = (got, values, files) =>
  run(
    {
      params: { N: 2 },
      tensors: { grid: GRID, ids: { dtype: 'i32', values: [1, 1, 0] }, got },
      stages: [{ name: 'host', expect: { got: { ref: { values, dtype: 'f64' }, atol: 0 } } }],
    },
    files,
  );

// prettier-ignore
test.each([
  [{ from: 'grid', slice: [1] }, [4, 5, 6]],
  [{ from: 'grid', slice: [':', '0:3:N'] }, [[1, 3], [4, 6]]],
  [{ from: 'grid', permute: [1, 0] }, [[1, 4], [2, 5], [3, 6]]],
  [{ from: 'grid', reshape: [3, 2], permute: [1, 0] }, [[1, 3, 5], [2, 4, 6]]],
  [{ from: 'grid', pad: [[0, 0], [1, 1]], padWith: 9 }, [[9, 1, 2, 3, 9], [9, 4, 5, 6, 9]]],
  [{ from: 'grid', rows: 'ids' }, [[4, 5, 6], [4, 5, 6], [1, 2, 3]]],
  [{ concat: ['grid', { from: 'grid', slice: [':', '0:1'] }], axis: 1 }, [[1, 2, 3, 1], [4, 5, 6, 4]]],
  [{ shape: [2, 3], formula: '10 * i0 + i1 + grid' }, [[1, 3, 5], [14, 16, 18]]],
  [{ values: ['grid.shape[-1]', 'grid.stride[0]', 'grid.bytes', '7 / N'] }, [3, 3, 24, 3.5]],
  [{ values: [2049, 2051], cast: 'f16' }, [2048, 2052]],
  [{ dtype: 'u32', values: [0x3f800000], reinterpret: 'f32' }, [1]],
  [{ view: 'grid', offset: 2, shape: [3] }, [3, 4, 5]],
  [{ shape: [2, 3], mask: 'causal', masked: -9 }, [[0, 0, -9], [0, 0, 0]]],
])('%j holds %j', async (got, values) => {
  expect(await holds(got, values)).toMatchObject({ verdict: 'pass' });
});

test('a headerless dump is read at its offset', async () => {
  const files = { 'a.bin': Buffer.from(Float32Array.of(9, 1, 2).buffer) };
  const got = { from: 'a.bin', dtype: 'f32', offset: 4 };
  expect((await holds(got, [1, 2], files)).verdict).toBe('pass');
});

test('64-bit integers keep their last bit', async () => {
  const text = (last) => `version: 1
tensors: { got: { dtype: u64, values: [18446744073709551615, 1] } }
stages: [{ name: host, expect: { got: { ref: { values: [1844674407370955161${last}, 0x1], dtype: u64 } } } }]`;
  expect((await run(text(4))).firstFailure.mismatches).toBe(1);
});

test('random values have their distribution, and differ by name and seed', async () => {
  const module = `export const isStandard = ({ a }) => {
    const mean = a.data.reduce((sum, x) => sum + x) / a.data.length;
    const square = a.data.reduce((sum, x) => sum + x * x, 0) / a.data.length;
    return Math.abs(mean) < 0.03 && Math.abs(square - 1) < 0.05;
  };`;
  const normal = { shape: [20_000], random: 'normal' };
  const tensors = {
    a: normal,
    b: normal,
    c: { ...normal, seed: 2 },
    dice: { dtype: 'u8', shape: [999], random: 'integers', range: [1, 6] },
  };
  const rows = {
    standard: { holds: { module: 'm.ts#isStandard', inputs: ['a'] } },
    b: { differs: 'a', by: 1 },
    c: { differs: 'a', by: 1 },
    dice: { holds: 'dice >= 1 && dice <= 6' },
  };
  const spec = { tensors, stages: [{ name: 'host', expect: rows }] };
  expect(await run(spec, { 'm.ts': module })).toMatchObject({ verdict: 'pass' });
});

describe('a module', () => {
  const spec = doubling({
    params: { N: 100, factor: 2 },
    stage: { expect: { y: { ref: { module: 'm.ts#scaled', with: ['factor'] } } } },
  });
  const RIGHT = `import type { ModuleFunction } from 'kernelscope';
import { times } from './times';
export const scaled: ModuleFunction = ({ x }, { factor }) => x.data.map((v) => times(v, factor));`;
  const files = (module) => ({
    ...DOUBLE,
    'm.ts': module,
    'times.ts': 'export const times = (a: number, b: number): number => a * b;',
  });

  test('is the reference, and a change to its params or imports is seen', async () => {
    const path = writeCase(spec, files(RIGHT));
    expect((await runPath(path)).verdict).toBe('pass');
    expect((await runPath(path, { variant: { params: { factor: 3 } } })).verdict).toBe('fail');
    writeFileSync(join(dirname(path), 'times.ts'), 'export const times = (a, b) => a + b;');
    expect((await runPath(path)).verdict).toBe('fail');
  });

  test('does not run before it is trusted', async () => {
    const path = writeCase(spec, files('throw new Error("ran");'));
    const { needsTrust, result } = await runCase(context, { case: path });
    expect(needsTrust).toBe(true);
    expect(JSON.stringify(result)).not.toMatch(/\bran\b/);
  });

  test.each([
    ['throws', 'export function scaled() {\n  throw new Error("broken");\n}', /broken/, 2],
    ['has a syntax error', '\n\nexport const scaled = (;', /./, 3],
    ['lacks the function', 'export const scale = () => 1;', /scaled/],
    ['returns too little', 'export const scaled = () => [1, 2];', /100 values.*2/],
    ['returns nothing', 'export const scaled = () => {};', /undefined/],
    ['reads an unlisted param', 'export const scaled = (_, { N }) => N;', /"N".*with/],
    ['exits', 'export const scaled = () => process.exit(0);', /ended/],
    ['never ends', 'export const scaled = () => { for (;;); };', /did not finish/],
  ])('that %s is an error', async (what, module, message, line) => {
    const timeoutSeconds = what === 'never ends' ? 2 : 60;
    const { verdict, findings } = await run(spec, files(module), { timeoutSeconds });
    expect(verdict).toBe('error');
    expect(findings[0]).toMatchObject({
      message: expect.stringMatching(message),
      ...(line && { line }),
    });
  });
});
