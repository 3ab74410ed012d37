import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readValues } from '../../src/core/tensor/read';
import {
  DATA,
  ggufFile,
  ggufText,
  namesOf,
  newFiles,
  openAs,
  pack,
  safetensorsFile,
  sample,
  valuesOf,
} from './files';

const entriesOf = (folder) =>
  Object.entries(JSON.parse(sample(`${folder}/expected.json`).toString()));

test.each(entriesOf('samples'))(
  '%s has its expected values',
  async (reference, { shape, values }) => {
    const { tensor } = await newFiles().tensor(join(DATA, 'samples', reference));
    expect(tensor.shape).toEqual(shape);
    expect([...(await readValues(tensor))]).toEqual(values.map(Number));
  },
);

test.each(entriesOf('made'))(
  '%s reads as its library wrote it',
  async (reference, { shape, values }) => {
    const { tensor } = await newFiles().tensor(join(DATA, 'made', reference));
    const words = values.split(' ').filter(Boolean);
    expect(tensor.shape).toEqual(shape);
    expect(await valuesOf(tensor)).toEqual(
      words.map((word) => (/^-?\d+$/.test(word) ? BigInt(word) : Number(word))),
    );
  },
);

test.each([
  ['types.npz', ['complex64', 'record', '|O']],
  ['newer.pt', ['float8_e4m3fnuz', 'sparse', 'meta', 'f32']],
  ['legacy.pth', ['complex64']],
  ['aligned.gguf', ['iq2_xxs']],
])('%s names what it cannot decode, and keeps the rest', async (file, dtypes) => {
  const { tensors, unsupported } = await newFiles().open(join(DATA, 'made', file));
  expect(unsupported.map(({ dtype }) => dtype)).toEqual(dtypes);
  expect(tensors.length).toBeGreaterThan(2);
});

test.each([
  ['recipe.pt', 'recorded', 'input.0 up act down act@2 output'],
  ['recipe.safetensors', 'recorded', 'input.0 up act down act@2 output'],
  ['zip64.npz', 'recorded', 'b a'],
  ['split', 'recorded', 'i8 f4 cube'],
  ['sharded', 'natural', 'layers.7 layers.65 layers.100'],
])('%s lists in %s order', async (file, order, names) => {
  const capture = await newFiles().open(join(DATA, 'made', file));
  expect([capture.order, namesOf(capture.tensors).join(' ')]).toEqual([order, names]);
});

test('an alphabetical stored order says nothing of the run', async () => {
  const tensors = ['l.10', 'l.9'].map((name, at) => ({
    name,
    sizes: [8],
    type: 0,
    offset: 32 * at,
  }));
  const capture = await openAs('a.gguf', ggufFile(tensors, Buffer.alloc(64)));
  expect([capture.order, ...namesOf(capture.tensors)]).toEqual(['natural', 'l.9', 'l.10']);
});

test('a GGUF header may be much longer than the first read', async () => {
  const tokens = Buffer.concat(Array.from({ length: 100_000 }, (_, at) => ggufText(`${at}`)));
  const key = pack(ggufText('tokens'), [4, 9], [4, 8], [8, 100_000], tokens);
  const file = ggufFile([{ name: 'a', sizes: [2], type: 24, offset: 0 }], '\x07\xff', [key]);
  expect(await valuesOf((await openAs('a.gguf', file)).tensors[0])).toEqual([7n, -1n]);
});

test.each(['plain.npy', 'stored.npz', 'mixed.safetensors', 'quants.gguf', 'dict.pt'])(
  '%s is recognised by content, even when a raw type is given',
  async (file) => {
    const { format } = await openAs('dump.bin', sample(`samples/${file}`), {
      raw: { dtype: 'u8' },
    });
    expect(format).toBe(file.split('.')[1].replace('pt', 'pytorch'));
  },
);

test('safetensors data needs no alignment', async () => {
  const header = {
    a: { dtype: 'U8', shape: [1], data_offsets: [0, 1] },
    b: { dtype: 'F64', shape: [], data_offsets: [1, 9] },
  };
  const { tensors } = await openAs('a', safetensorsFile(header, '\x01\0\0\0\0\0\0\xf8\x3f'));
  expect(await valuesOf(tensors[1])).toEqual([1.5]);
});

test('an 8-bit .npy asks for its type', async () => {
  const [files, path] = [newFiles(), join(DATA, 'made/fp8.npy')];
  await expect(files.tensor(path)).rejects.toThrow('--raw f8_e4m3');
  const { tensor } = await files.tensor(path, { raw: { dtype: 'f8_e4m3' } });
  expect(await valuesOf(tensor)).toEqual([0.5, -448, 3]);
});

test('a raw dump takes a type, a shape and an offset, or a layout', async () => {
  const dump = pack([4, 2], [2, 5], [2, 6], [2, 7], [2, 8]);
  const text = 'version: 1\nheader: { n: u32 }\ntensors: { x: { dtype: u16, shape: [n, 2] } }';
  for (const options of [
    { raw: { dtype: 'u16', shape: [2, 2], offset: 4 } },
    { layout: { text } },
  ]) {
    const [tensor] = (await openAs('x.bin', dump, options)).tensors;
    expect([tensor.name, tensor.shape, await valuesOf(tensor)]).toEqual([
      'x',
      [2, 2],
      [5n, 6n, 7n, 8n],
    ]);
  }
  await expect(openAs('x.bin', dump, { raw: { dtype: 'f64' } })).rejects.toThrow(
    'a multiple of 8 bytes',
  );
  await expect(openAs('x.bin', dump, { raw: { dtype: 'f32', shape: [2] } })).rejects.toThrow(
    'found 12 bytes',
  );
  await expect(openAs('x.bin', dump)).rejects.toThrow('no known format');
});
