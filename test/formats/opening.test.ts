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

test('more files than descriptors stay readable', async () => {
  const values = Array.from({ length: 200 }, (_, at) => at);
  const root = folderWith(Object.fromEntries(values.map((at) => [`${at}.npy`, one(at)])));
  const { tensors } = await newFiles().open(root);
  expect((await Promise.all(tensors.map(valuesOf))).flat()).toEqual(values);
});
