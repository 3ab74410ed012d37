import { expect, test, vi } from 'vitest';
import { InputError } from '../../src/core/errors';
import {
  ggufFile,
  ggufText,
  npyFile,
  openAs,
  pack,
  safetensorsFile,
  sample,
  valuesOf,
  zipFile,
} from './files';
import { fuzz, readAll, SEEDS } from './fuzzing';

const f32 = (begin, end, shape = [2]) => ({ dtype: 'F32', shape, data_offsets: [begin, end] });
const row = (name, offset, type = 0, sizes = [16]) => ({ name, sizes, type, offset });
const array = npyFile('<f4', [1000], new Float32Array(1000));
const deflated = (lies) => zipFile([{ name: 'a.npy', data: array, deflate: true, ...lies }]);
const torch = (pickle) =>
  zipFile([
    { name: 'a/data.pkl', data: pack('\x80\x02', pickle, '.') },
    { name: 'a/data/0', data: Buffer.alloc(8) },
  ]);
const view = (size, stride) =>
  pack(
    'ctorch._utils\n_rebuild_tensor_v2\n((Vstorage\nctorch\nFloatStorage\nV0\nVcpu\nK\x02tQ',
    `K\x00(I${size}\nt(I${stride}\nttR`,
  );

test.each([
  ['a.npy', '', 'the file is empty'],
  ['a.npy', 'abc', 'lacks the signature'],
  ['a.gguf', 'version https://git-lfs.github.com/spec/v1\n', 'Git LFS pointer'],
  ['a.npy', npyFile('<f4', [1e12], new Float32Array(2)), 'expected 4000000000000 bytes'],
  ['a.npy', npyFile('<f4', [1], new Float32Array(2)), '4 bytes follow'],
  ['a.npy', npyFile('<f4', [-1], new Float32Array(2)), 'expected a shape'],
  ['a.npy', npyFile('<f4', [0, 2 ** 40, 2 ** 40], new Float32Array()), 'expected a shape'],
  ['a.safetensors', pack([8, 2n ** 62n], '{}'), 'truncated'],
  ['a.safetensors', safetensorsFile({ a: f32(0, 8), b: f32(4, 12) }, Buffer.alloc(12)), 'overlap'],
  ['a.safetensors', safetensorsFile({ a: f32(0, 8, [3]) }, Buffer.alloc(8)), 'expected 12 bytes'],
  ['a.safetensors.index.json', '{"weight_map": {"a": "../b.safetensors"}}', 'the same folder'],
  ['a.gguf', ggufFile([row('a', 0), row('b', 32)], Buffer.alloc(128)), 'overlap'],
  ['a.gguf', ggufFile([row('a', 0), row('a', 64)], Buffer.alloc(128)), 'two tensors are named'],
  ['a.gguf', ggufFile([row('a', 0, 2)], Buffer.alloc(128)), 'a multiple of 32'],
  ['a.gguf', ggufFile([row('a', 0, 16, [256])], Buffer.alloc(65)), 'expected 66 bytes'],
  ['a.gguf', ggufFile([], '', [pack(ggufText('general.alignment'), [4, 4], [4, 0])]), 'a positive'],
  ['a.gguf', ggufFile([], '', [pack(ggufText('k'), [4, 9], [4, 8], [8, 2n ** 60n])]), 'truncated'],
  ['a.gguf', pack('GGUF', [4, 3], [8, 2 ** 40], [8, 0]), 'over the limit'],
  ['a.gguf', pack('GGUF\0\0\0\x03', [8, 0], [8, 0]), 'big-endian'],
  ['a.gguf', sample('made/split/model-00001-of-00002.gguf'), 'one of 2 parts'],
  ['a.npz', deflated({ size: 100 }), 'zip bomb'],
  ['a.npz', deflated({ size: 2 ** 20 }), 'cannot hold'],
  ['a.npz', deflated({ crc: 1 }), 'checksum'],
  [
    'a.npz',
    zipFile([
      { name: 'a.npy', data: array },
      { name: 'b.npy', data: array, offset: 0 },
    ]),
    'overlap',
  ],
  ['a.npz', zipFile([{ name: 'a.txt', data: array }]), 'neither'],
  ['a.pt', torch('cos\nsystem\n(Vexit\ntR'), 'names os.system'],
  ['a.pt', pack('\x80\x02cbuiltins\neval\n.'), 'names builtins.eval'],
  ['a.pt', sample('made/module.pt'), 'state_dict'],
  ['a.pt', torch('B\xfb\xff\xff\xff'), 'a length is negative'],
  ['a.pt', torch(view(3, 1)), 'a storage of at least 12 bytes'],
  ['a.pt', torch(view(2 ** 40, 0)), 'repeated elements'],
  ['a.pt', torch(`N${'2\x86'.repeat(60)}`), 'values in the pickle'],
  ['a.pt', torch(`N${'\x85'.repeat(10_000)}`), 'levels of nesting'],
])('%s, case %#, is refused with its name and cause', async (name, content, cause) => {
  const reading = openAs(name, content).then(({ tensors }) => Promise.all(tensors.map(valuesOf)));
  const error = await reading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(name);
  expect(error.message).toContain(cause);
});

test('an archive that would inflate far beyond its size is refused unread', async () => {
  const data = Buffer.alloc(700_000, 1);
  const bomb = zipFile([{ name: 'a.npy', data, size: 700e6 }]);
  bomb.writeUInt16LE(8, bomb.indexOf('PK\x01\x02') + 10);
  await expect(openAs('a.npz', bomb)).rejects.toThrow('like a zip bomb');
});

test('a pickle with a length past 2⁵³ is refused, and prints nothing', async () => {
  const warn = vi.spyOn(console, 'warn');
  const pickle = torch(`\x8e${'\xff'.repeat(8)}`);
  await expect(openAs('a.pt', pickle)).rejects.toThrow('truncated or damaged');
  expect(warn).not.toHaveBeenCalled();
});

test('a list that holds itself is read once', async () => {
  const { tensors } = await openAs('a.pt', torch(pack(']q\x00h\x00a', view(2, 1), 'a')));
  expect(tensors.map(({ name }) => name)).toEqual(['1']);
});

// An appended .npy that is cut between arrays, and any cut text, is a valid shorter file.
const hasFixedLength = (name) =>
  /\.(npy|npz|safetensors|pth?)$|quants/.test(name) && !/appended|fp8|module/.test(name);

test.each([...SEEDS].filter(([name]) => hasFixedLength(name)))(
  'no truncation of %s is accepted',
  async (name, bytes) => {
    await readAll(name, bytes);
    const padding = name.endsWith('.gguf') ? 31 : 0;
    for (
      let length = bytes.length - padding - 1;
      length >= 0;
      length -= 1 + Math.floor(bytes.length / 100)
    ) {
      await expect(readAll(name, bytes.subarray(0, length))).rejects.toThrow(InputError);
    }
  },
);

test('mutated files are read or refused, and nothing else', async () => {
  const { accepted, refused, faults } = await fuzz({ seed: 1, count: 4000 });
  expect(faults).toEqual([]);
  expect(Math.min(accepted, refused)).toBeGreaterThan(400);
});
