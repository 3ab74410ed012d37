import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../project/scratch';
import { DATA, namesOf, newFiles, npyFile, sample, valuesOf } from './files';

const one = (value) => npyFile('<f4', [1], Float32Array.of(value));

test('a rewritten file fails old reads, and opens afresh', async () => {
  const [files, path] = [newFiles(), join(folderWith({ 'a.npy': one(0) }), 'a.npy')];
  for (let value = 1; value <= 10; value++) {
    const before = await files.tensor(path);
    writeFileSync(path, one(value));
    await expect(valuesOf(before.tensor)).rejects.toThrow('has changed');
    const after = await files.tensor(path);
    expect(await valuesOf(after.tensor)).toEqual([value]);
    expect(after.identity).not.toBe(before.identity);
  }
});

test('a file replaced by a rename never gives its old values', async () => {
  const [files, root] = [newFiles(), folderWith({ 'a.npy': one(1), 'b.npy': one(2) })];
  const { tensor } = await files.tensor(join(root, 'a.npy'));
  renameSync(join(root, 'b.npy'), join(root, 'a.npy'));
  await expect(valuesOf(tensor)).rejects.toThrow('has changed');
});

test('one tensor has one identity, however it is reached', async () => {
  const [files, root] = [newFiles(), folderWith({ 'in/a#1.npy': one(1), 'in/copy.npy': one(1) })];
  symlinkSync(join(root, 'in'), join(root, 'link'), 'junction');
  const identity = async (reference) => (await files.tensor(reference)).identity;
  const first = await identity(join(root, 'in/a#1.npy'));
  for (const way of ['link/a#1.npy', 'in#a#1', 'in/a#1.npy#a#1']) {
    expect(await identity(join(root, way))).toBe(first);
  }
  expect(await identity(join(root, 'in/copy.npy'))).not.toBe(first);
  expect(await identity(join(DATA, 'made/sharded#layers.65'))).toBe(
    await identity(join(DATA, 'made/sharded/model-00002-of-00002.safetensors')),
  );
});

test('a wrong or missing name gets a remedy', async () => {
  const path = join(DATA, 'samples/dict.pt');
  await expect(newFiles().tensor(`${path}#wieght`)).rejects.toThrow('Did you mean "weight"?');
  await expect(newFiles().tensor(path)).rejects.toThrow('such as "#weight"');
  await expect(newFiles().tensor(`${path}x#weight`)).rejects.toThrow('dict.ptx: no such file');
});

test('a folder names tensors by path, and hides no dump', async () => {
  const root = folderWith({
    'l10.npy': one(1),
    'l9.npy': one(1),
    'l9.csv': '1.5',
    'deep/more.npz': sample('samples/stored.npz'),
    'raw.bin': Buffer.alloc(8),
    'README.md': 'About 1 run',
    'about.txt': 'No numbers',
    '.DS_Store': 'x',
  });
  symlinkSync(root, join(root, 'deep/loop'), 'junction');
  const { tensors, unsupported, notes } = await newFiles().open(root);
  expect(namesOf(tensors)).toEqual([
    'deep/more/layer.0/out',
    'deep/more/ids',
    'l9.csv',
    'l9.npy',
    'l10',
  ]);
  expect(namesOf(unsupported)).toEqual(['raw']);
  expect(notes).toEqual(['Left out as not dumps: README.md, about.txt.']);
  expect((await newFiles().open(root, { raw: { dtype: 'f32' } })).unsupported).toEqual([]);
});

const RAW = new Uint8Array(Float32Array.of(1.5, -2, 0, 4).buffer);

test.each([
  ...['lstm.h', 'lstm.c', 'gate.log', 'y.md', 'y.png', 'y.model', 'vocab', '.hidden.bin'].map(
    (name) => [name, RAW],
  ),
  ['npy.h', one(1)],
  ['.weight.npy', one(1)],
  ['.npy', one(1)],
  ['printable.h', 'ab A'],
  ['scales.c', 'yzzy{zyxzz|{zyyz'],
  ['column.log', '1.5\nnan\n-2e-3\n'],
  ['printed.h', 'tensor([1.5, 2.5], dtype=torch.float32)\n'],
  ['ragged.c', '1 2 3\n4 5\n6 7 8\n'],
  ['bits.log', '0x3c00\n0x4000\n'],
  ['notes.txt', '1 2 3\n'],
])('a folder lists %s, which is a dump in spite of its name', async (name, contents) => {
  const root = folderWith({ 'a.npy': one(1), [name]: contents });
  for (const options of [{}, { raw: { dtype: 'u8' } }]) {
    // One that cannot be read may refuse the folder, which is no pass either.
    const opened = await newFiles()
      .open(root, options)
      .catch((error) => void expect(error.message).toContain(name));
    if (opened) expect(opened.tensors.length + opened.unsupported.length).toBe(2);
  }
});

test.each([
  ['lstm.h', '#pragma once\nvoid lstm(float *h, int n);\n'],
  ['dump.py', 'import numpy as np\nnp.save("a", np.ones(3))\n'],
  ['__init__.py', ''],
  ['run.log', '\x1b[32mstep 1\x1b[0m took 20 ms\n'],
  ['README.md', '# Résumé\n\n张量 of run 3\n'],
  ['config.json', '{"hidden_size":64,"layers":[1,2]}'],
  ['plot.svg', '<svg><path d="M 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20"/></svg>'],
  ['plot.png', Buffer.from('89504e470d0a1a0a0000', 'hex')],
  ['tokenizer.model', '\n\x0e\n\x05<unk>\x15\0\0\0\0'],
  ['.prettierrc', '{ "printWidth": 100 }\n'],
  ['.python-version', '3.11.4\n'],
  ['.gitignore', '*\n'],
  ['._a.npy', RAW],
  ['.git/index', RAW],
])('a folder leaves out %s, which is what its name says', async (name, contents) => {
  const root = folderWith({ 'a.npy': one(1), [name]: contents });
  const { tensors, unsupported } = await newFiles().open(root, { raw: { dtype: 'u8' } });
  expect([namesOf(tensors), unsupported]).toEqual([['a'], []]);
});

test('more files than descriptors stay readable', async () => {
  const values = Array.from({ length: 200 }, (_, at) => at);
  const root = folderWith(Object.fromEntries(values.map((at) => [`${at}.npy`, one(at)])));
  const { tensors } = await newFiles().open(root);
  expect((await Promise.all(tensors.map(valuesOf))).flat()).toEqual(values);
});
