import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DTYPE_NAMES, DTYPES } from '../../src/core/dtypes';
import { readBytes, readValues } from '../../src/core/tensor/read';
import { memoryTensor } from '../../src/core/tensor/tensor';
import { DATA, newFiles } from './files';

const oracle = async (reference) => (await newFiles().tensor(join(DATA, 'made', reference))).tensor;

test.each(DTYPE_NAMES.filter((dtype) => DTYPES[dtype].kind === 'block'))(
  '%s decodes random bytes as ggml does, and explains each element',
  async (dtype) => {
    const bytes = await readBytes(await oracle(`blocks.npz#${dtype}.bytes`));
    const values = [...(await readValues(await oracle(`blocks.npz#${dtype}.values`)))];
    const tensor = memoryTensor('t', dtype, [values.length], bytes);
    expect([...(await readValues(tensor))]).toEqual(values);
    expect([...(await readValues(tensor, 5, 300, new Float32Array(300)))]).toEqual(
      values.slice(5, 305),
    );

    const repeated = Buffer.concat(Array(41).fill(bytes));
    expect([
      ...(await readValues(memoryTensor('t', dtype, [41 * values.length], repeated))),
    ]).toEqual(Array(41).fill(values).flat());

    const { blockElements, blockBytes, explain } = DTYPES[dtype];
    const explained = values.map((_, at) => {
      const block = bytes.subarray(Math.floor(at / blockElements) * blockBytes);
      const { scale, level, offset = -0 } = explain(block, at % blockElements);
      return Math.fround(scale * level + offset);
    });
    expect(explained).toEqual(values);
  },
);

test.each(['f16', 'bf16', 'f8_e4m3', 'f8_e5m2'])('%s rounds as NumPy does', async (dtype) => {
  const values = await readValues(await oracle(`rounding.npz#${dtype}.values`));
  expect(DTYPES[dtype].encode(values)).toEqual(
    await readBytes(await oracle(`rounding.npz#${dtype}.bits`)),
  );
});

test('a value just above a tie is not rounded twice', () => {
  expect([...DTYPES.f16.encode([1 + 2 ** -11 + 2 ** -40])]).toEqual([0x01, 0x3c]);
});

test('integers round to even, and refuse what does not fit', () => {
  expect([...DTYPES.i8.encode([0.5, 1.5, -2.5, -0.5])]).toEqual([0, 2, 254, 0]);
  for (const value of [2 ** 63, NaN]) expect(() => DTYPES.i64.encode([value])).toThrow('integers');
});
