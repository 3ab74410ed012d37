import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import convert from '../../src/main/cli/commands/convert';
import info from '../../src/main/cli/commands/info';
import { EngineContext } from '../../src/main/engine/context';
import { folderWith } from '../project/scratch';
import { DATA, newFiles, safetensorsFile, sample, valuesOf } from './files';

function call(command, operands, flags = {}) {
  const context = new EngineContext();
  onTestFinished(() => context.close());
  return command(context, operands, flags);
}

test('info lists names, types and shapes, and with --stats finds the first NaN', async () => {
  const { json } = await call(info, [join(DATA, 'samples/stored.npz')]);
  expect(json.tensors).toMatchObject([
    { name: 'layer.0/out', dtype: 'f32', shape: [3, 4] },
    { name: 'ids', dtype: 'i32', shape: [6] },
  ]);
  const outcome = await call(info, [join(DATA, 'samples/f16-edges.npy')], { stats: true });
  expect(outcome.json.tensors[0].stats).toMatchObject({ min: 0, max: 65504, zeros: 2 });
  expect(outcome.text()).toContain('1 NaN, 2 Inf, first at [5]');
});

test('info keeps a hostile name from driving the terminal', async () => {
  const header = { 'a\x1b[2J\n': { dtype: 'X\x07', shape: [], data_offsets: [0, 0] } };
  const root = folderWith({ 'a.safetensors': safetensorsFile(header, '') });
  const text = (await call(info, [root])).text();
  expect(text).toContain('a\\u001b[2J\\u000a');
  expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test.each(['plain.npy', 'scalar.npy', 'empty.npy', 'i64.npy', 'f16-edges.npy'])(
  'convert writes %s byte for byte as NumPy did',
  async (file) => {
    const out = join(folderWith({}), 'out.npy');
    await call(convert, [join(DATA, 'samples', file), out]);
    expect(readFileSync(out)).toEqual(sample(`samples/${file}`));
  },
);

test.each([
  ['quants.gguf#q4_k', undefined, 'f32'],
  ['bf16-as-void.npy', undefined, 'f32'],
  ['dict.pt#transposed', 'f64', 'f64'],
  ['big-endian.npy', undefined, 'f32'],
])('convert decodes %s in C order', async (reference, dtype, written) => {
  const out = join(folderWith({}), 'out.npy');
  await call(convert, [join(DATA, 'samples', reference), out], { dtype });
  const { tensor } = await newFiles().tensor(out);
  const { shape, values } = JSON.parse(sample('samples/expected.json').toString())[reference];
  expect([tensor.dtype, tensor.shape, tensor.strides]).toEqual([written, shape, undefined]);
  expect(await valuesOf(tensor)).toEqual(values);
});

test('a convert that fails leaves every file as it was', async () => {
  const root = folderWith({ 'in.npy': sample('samples/plain.npy'), 'out.npy': 'kept' });
  const [source, out] = [join(root, 'in.npy'), join(root, 'out.npy')];
  await expect(call(convert, [source, out], { dtype: 'i32' })).rejects.toThrow('i32 cannot hold');
  await expect(call(convert, [source, source], { dtype: 'f16' })).rejects.toThrow(
    'also the source',
  );
  await expect(call(convert, [source, join(root, 'a.pt')])).rejects.toThrow('must end in .npy');
  expect(readdirSync(root)).toEqual(['in.npy', 'out.npy']);
  expect(readFileSync(out, 'utf8')).toBe('kept');
});

test('the layout beside a dump is found where the path holds a #', async () => {
  const root = folderWith({
    'a#1.bin': new Uint8Array(16),
    'a#1.layout.yaml': 'version: 1\ntensors: { x: { dtype: f32, shape: [4] } }',
    'a.layout.yaml': 'version: 1\ntensors: { x: { dtype: u8, shape: [16] } }',
  });
  for (const operand of ['a#1.bin', 'a#1.bin#x']) {
    const { json } = await call(info, [join(root, operand)]);
    expect(json.tensors).toMatchObject([{ name: 'x', dtype: 'f32', shape: [4] }]);
  }
});
