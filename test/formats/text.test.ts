import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listText } from '../../src/core/formats/text';
import { memorySource } from '../../src/core/tensor/byte-source';
import { openAs, valuesOf } from './files';

async function read(text) {
  const { entries, notes } = await listText(memorySource('a.csv', Buffer.from(text)));
  return { shape: entries[0].shape, values: await valuesOf(entries[0]), notes };
}

test.each([
  ['commas', '1.5,-2\n1000.25,4e0\n'],
  ['Windows', '\ufeff1.5,-2\r\n1000.25,4\r\n'],
  ['old Mac line ends', '1.5,-2\r1000.25,4'],
  ['spaces and comments', '# 2 by 2\n  1.5   -2 # first\n\n1000.25 +4\n'],
  ['tabs', '1.5\t-2\n1000.25\t4\n'],
  ['trailing commas', '1.5, -2,\n1000.25, 4,\n,,\n'],
  ['semicolons and decimal commas', '1,5;-2\n1000,25;4\n'],
  ['spaces and decimal commas', '1,5 -2\n1000,25 4\n'],
  ['quoted decimal commas', '"1,5","-2"\n"1000,25",4\n'],
  ['grouping commas', '1.5,-2\n"1,000.25",4\n'],
  ['grouping points', '1,5;-2\n1.000,25;4\n'],
  ['a title and names', 'Run 7 of layer 3\n\nleft,right\n1.5,−2\n1000.25,4\n'],
  ['a pandas index', ',0,1\n0,1.5,-2\n1,1000.25,4\n'],
  ["pandas' names without its index", '0,1\n1.5,-2.0\n1000.25,4.0\n'],
  ['a named index', 'index,a,b\n0,1.5,-2\n1,1000.25,4\n'],
  ["NumPy's named index", '# i a b\n0.0e+00 1.5 -2\n1.0e+00 1000.25 4\n'],
  ['Fortran exponents', '1.5D+00 -0.2d1\n1000.25 4\n'],
  ['types for names', 'bf16,bf16\n1.5,-2\n1000.25,4\n'],
  ['a banner', '*****\n2D run\n*****\n1.5 -2\n1000.25 4\n'],
  ['an empty row under its title', 'Run,\n,\na,b\n1.5,-2\n1000.25,4\n'],
  ['quoted JSON', '[["1.5", "-2"], ["1000.25", "4"]]'],
  ['a named separator', 'sep=;\n1,500;-2\n1000,250;4\n'],
  ['JSON', '[[1.5, -2], [1000.25, 4]]'],
  ['printed NumPy', '[[   1.5    -2.  ]\n [1000.25    4.  ]]'],
  ['printed PyTorch', "tensor([[1.5, -2.],\n  [1000.25, 4.]], device='cuda:0')"],
])('a table with %s', async (_, text) => {
  expect(await read(text)).toMatchObject({ shape: [2, 2], values: [1.5, -2, 1000.25, 4] });
});

test.each([
  ['1,5\n2,25\n', 'is the comma a separator or a decimal mark?'],
  ['1,05,2,5\n', 'is the comma a separator or a decimal mark?'],
  ['1,234;5\n', 'is the comma a thousands separator or a decimal mark?'],
  ['1,5;1.234\n', 'ambiguous'],
  ['[1,5 2,5]', 'decimal mark'],
  ['[1. 2. ... 9.]', 'only part of a tensor'],
  ['1 2 ... 9', 'only part of a tensor'],
  ['1.5,2\n3.5\n', 'expected 2 values as in line 1, found 1'],
  ['1.5,,2\n', 'column 2: the cell is empty'],
  ['1.5\t\t2\n', 'column 2: the cell is empty'],
  ['x,1.5,2.5\n1,2,3\n', '"x" is not a number'],
  ['1.5.1\n2.5\n', '"1.5.1" is not a number'],
  ['1.5\n#N/A\n2.5\n', '"#N/A" is not a number'],
  ['1.5\n2.5\ntotal\n', '"total" is not a number'],
  ['y\n1.5\n""\n2.5\n', 'the cell is empty'],
  ['y\n1.5\n2.5\n""\n', 'the cell is empty'],
  ['y\n\n1.5\n2.5\n', 'the cell is empty'],
  ['1.5\n\n2.5\n', 'the cell is empty'],
  ['a,b\n,\n1.5,2.5\n', 'the cell is empty'],
  ['1.5\t2\n\t\n3\t4\n', 'the cell is empty'],
  ['NA,NA\n1.5,2.5\n', '"NA" is not a number'],
  ['a,b\n#NUM!,#NUM!\n1.5,2.5\n', '"#NUM!" is not a number'],
  ['***** *****\n1.5 2.5\n', '"*****" is not a number'],
  ['err,0.5\n1.5,2.5\n', '"err" is not a number'],
  ['1.5f 2.5f\n1.5 2.5\n', '"1.5f" is not a number'],
  ['bf800000\n40000000\n', 'not a decimal number'],
  ['0x3c00\n0x4000\n', 'not a decimal number'],
  ['{"bits": ["0x3c00"]}', 'not a decimal number'],
  [' (1.0e+00+2.0e+00j)\n', 'is a complex number'],
  ['[[1, 2], [3]]', 'different lengths'],
  ['[[1], 2]', 'expected a list'],
  ['[1, [2]]', 'expected a number'],
  ['[[1, 2], [3, 4]', 'truncated'],
  ['[1] [2]', 'expected the end of the file'],
  ['tensor([1.])\ntensor([2.])', 'expected the end of the file'],
  ['['.repeat(100), 'over the limit'],
  ['1\0\n\0', 'not UTF-8'],
])('%j is refused: %s', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test('a heading or a sep line settles two columns of integers', async () => {
  for (const first of ['a,b', 'sep=,']) {
    expect((await read(`${first}\n1,5\n2,25`)).values).toEqual([1n, 5n, 2n, 25n]);
  }
});

test('non-finite values and negative zero keep their meaning', async () => {
  const { values } = await read('nan -nan(ind) inf -Infinity -0');
  expect(values).toEqual([NaN, NaN, Infinity, -Infinity, -0]);
});

test.each(['1.5\r\r\n2.5\r\r\n', 'A title\n\n1.5\n# half\n2.5\n\n'])(
  'the column %j lacks no value',
  async (text) => {
    expect((await read(text)).values).toEqual([1.5, 2.5]);
  },
);

test.each([
  [
    '18446744073709551615\n-1',
    'neither i64 nor u64 holds all the values, and f64 would round 18446744073709551615',
  ],
  ['[0.5, 9007199254740993]', 'not all values are integers, and f64 would round 9007199254740993'],
  ['1234567890123456789012345', 'f64 would round 1234567890123456789012345'],
])('an integer of %j is not rounded', async (text, reason) => {
  expect((await openAs('a.txt', text)).unsupported[0].reason).toContain(reason);
});

test('large floats may be printed without a point', async () => {
  const { values } = await read('0.5 18446744073709551616 18446744073709552000');
  expect(values).toEqual([0.5, 2 ** 64, 2 ** 64]);
});

test('few decimals are pointed out', async () => {
  expect((await read('0.1234\n2.5000')).notes[0]).toContain('--atol 5e-5');
});

test('a table needs no extension', async () => {
  expect((await openAs('out.log', '1.5 2\n')).tensors[0].shape).toEqual([2]);
});

test('any matrix survives any dialect', async () => {
  const matrices = fc
    .integer({ min: 2, max: 5 })
    .chain((length) =>
      fc.array(fc.array(fc.double(), { minLength: length, maxLength: length }), { minLength: 2 }),
    );
  const dialects = fc.constantFrom([',', '.'], [';', ','], ['\t', '.'], ['\t', ','], ['  ', '.']);
  const property = fc.asyncProperty(matrices, dialects, async (rows, [separator, mark]) => {
    const word = (value) =>
      (Object.is(value, -0) ? '-' : '') + value.toExponential().replace('.', mark);
    const text = rows.map((row) => row.map(word).join(separator)).join('\n');
    expect(await read(text)).toMatchObject({
      shape: [rows.length, rows[0].length],
      values: rows.flat(),
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
