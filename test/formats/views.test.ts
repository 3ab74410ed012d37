import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DTYPES } from '../../src/core/dtypes';
import { readBytes, readValues } from '../../src/core/tensor/read';
import { elementCount, memoryTensor } from '../../src/core/tensor/tensor';
import {
  cast,
  concat,
  pad,
  permute,
  reinterpret,
  reshape,
  slice,
  takeRows,
} from '../../src/core/tensor/views';
import { folderWith } from '../project/scratch';
import { DATA, newFiles, npyFile, openAs, valuesOf, zipFile } from './files';

const made = (dtype, shape, values) =>
  memoryTensor('t', dtype, shape, DTYPES[dtype].encode(values));
const counting = (count, modulus = Infinity) =>
  Float64Array.from({ length: count }, (_, at) => at % modulus);

/** A source that is not in memory, so that reads take the path of a file. */
const onDemand = (tensor) => ({ ...tensor, source: { ...tensor.source, bytes: undefined } });

const axisSlice = (size) =>
  fc.oneof(
    fc.constant({ start: 0, stop: size, step: 1 }),
    fc.nat(size - 1),
    fc.record({
      start: fc.nat(size - 1),
      stop: fc.nat(size),
      step: fc.constantFrom(1, 2, 7, -1, -3),
    }),
  );

const views = fc
  .array(fc.constantFrom(1, 2, 5, 40, 1100), { minLength: 1, maxLength: 4 })
  .filter((shape) => elementCount(shape) < 500_000)
  .chain((shape) =>
    fc.record({
      shape: fc.constant(shape),
      order: fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }),
      parts: fc.tuple(...shape.map(axisSlice)),
      dtype: fc.constantFrom('u8', 'i16', 'f32', 'f64'),
      range: fc.tuple(fc.nat(100), fc.nat(100)),
      isInMemory: fc.boolean(),
    }),
  );

test('any range of any slice of any permutation matches nested loops', async () => {
  const property = fc.asyncProperty(
    views,
    async ({ shape, order, parts, dtype, range, isInMemory }) => {
      const values = counting(elementCount(shape), DTYPES[dtype].blockBytes > 2 ? Infinity : 251);
      let positions = [0];
      for (const axis of order) {
        const { start = parts[axis], stop = parts[axis] + 1, step = 1 } = parts[axis];
        const stride = elementCount(shape.slice(axis + 1));
        const offsets = [];
        for (let at = start; step > 0 ? at < stop : at > stop; at += step)
          offsets.push(at * stride);
        positions = positions.flatMap((position) => offsets.map((offset) => position + offset));
      }
      const stored = made(dtype, shape, values);
      const view = slice(
        permute(isInMemory ? stored : onDemand(stored), order),
        order.map((axis) => parts[axis]),
      );
      const [start, end] = range
        .map((percent) => Math.round((positions.length * percent) / 100))
        .sort((a, b) => a - b);
      const read = await readValues(view, start, end - start);
      expect(elementCount(view.shape)).toBe(positions.length);
      expect(read.findIndex((value, at) => value !== values[positions[start + at]])).toBe(-1);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['a file', (file) => file],
  ['a stored member', (data) => zipFile([{ name: 'a.npy', data }])],
  ['a deflated member', (data) => zipFile([{ name: 'a.npy', data, deflate: true }])],
])('a large Fortran-order array in %s reads at random', async (_, wrap) => {
  const [rows, columns] = [2100, 1300];
  const stored = Float32Array.from(counting(rows * columns));
  const [tensor] = (await openAs('a', wrap(npyFile('<f4', [rows, columns], stored, true)))).tensors;
  const ranges = [2_000_000, 5, 1_000_001, 0, 2_700_000, 77, 1300].map((start) => [start, 30_000]);
  await Promise.all(
    ranges.map(async ([start, count]) => {
      const read = await readValues(tensor, start, count);
      const place = (at) => (at % columns) * rows + Math.floor(at / columns);
      expect(read.findIndex((value, at) => value !== place(start + at))).toBe(-1);
    }),
  );
});

test('views of a block type keep its bytes unless they cut a block', async () => {
  const { tensor } = await newFiles().tensor(join(DATA, 'samples/quants.gguf#q4_0'));
  const values = await valuesOf(tensor);
  const rows = { start: 0, stop: 2, step: 1 };
  for (const [start, stop, dtype] of [
    [32, 96, 'q4_0'],
    [3, 96, 'f32'],
  ]) {
    const part = slice(tensor, [rows, { start, stop, step: 1 }]);
    expect(part.dtype).toBe(dtype);
    expect(await valuesOf(part)).toEqual([
      ...values.slice(start, stop),
      ...values.slice(256 + start, 256 + stop),
    ]);
  }
  expect((await valuesOf(permute(tensor, [1, 0]))).slice(0, 3)).toEqual([
    values[0],
    values[256],
    values[1],
  ]);
  const taken = await takeRows(tensor, [1, 1]);
  expect([taken.dtype, await valuesOf(taken)]).toEqual([
    'q4_0',
    [...values.slice(256), ...values.slice(256)],
  ]);
  const words = await reinterpret(tensor, 'u32');
  expect([words.shape, await readBytes(words)]).toEqual([[2, 36], await readBytes(tensor)]);
});

test('pad, concat and reshape follow NumPy', async () => {
  const a = made('f16', [2, 2], [1, 2, 3, 4]);
  const padded = await pad(
    a,
    [
      [0, 1],
      [1, 0],
    ],
    9,
  );
  expect([padded.shape, await valuesOf(padded)]).toEqual([
    [3, 3],
    [9, 1, 2, 9, 3, 4, 9, 9, 9],
  ]);
  expect(await valuesOf(await concat([a, permute(a, [1, 0])], 1))).toEqual([
    1, 2, 1, 3, 3, 4, 2, 4,
  ]);
  expect(await valuesOf(await reshape(permute(a, [1, 0]), [4]))).toEqual([1, 3, 2, 4]);
  await expect(reshape(a, [3])).rejects.toThrow('expected 4 elements');
  await expect(concat([a, padded], 0)).rejects.toThrow('f16[any, 2]');
  await expect(takeRows(a, [2])).rejects.toThrow('no row 2');
});

test('a cast to an integer type loses nothing', async () => {
  const path = join(folderWith({ 'a.txt': '9223372036854775807 5' }), 'a.txt');
  const { tensor } = await newFiles().tensor(path);
  expect(await valuesOf(await cast(tensor, 'u64'))).toEqual([2n ** 63n - 1n, 5n]);
  await expect(cast(tensor, 'u32')).rejects.toThrow('element 0 is 9223372036854775807');
  for (const value of [0.5, -1, NaN]) {
    await expect(cast(made('f32', [1], [value]), 'u8')).rejects.toThrow('u8 cannot hold');
  }
});

test.each([
  ['|u1', Uint8Array],
  ['<u2', Uint16Array],
  ['<u4', Uint32Array],
  ['<f8', Float64Array],
])('Fortran-order %s is turned whole and in strips, whatever its sizes', async (descr, Kind) => {
  for (const [rows, columns] of [
    [9, 131],
    [259, 7],
    [8192, 150],
  ]) {
    const stored = Kind.from(
      { length: rows * columns },
      (_, at) => Math.imul(at, 2654435761) >>> 9,
    );
    const { tensors } = await openAs('x.npy', npyFile(descr, [rows, columns], stored, true));
    const strip = Math.min(rows, 1024);
    for (const first of new Set([0, Math.min(3, rows - strip), rows - strip])) {
      const values = await readValues(tensors[0], first * columns, strip * columns);
      const wrong = values.findIndex(
        (value, at) => value !== stored[(at % columns) * rows + first + Math.floor(at / columns)],
      );
      expect(wrong).toBe(-1);
    }
  }
});
