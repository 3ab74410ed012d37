import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../src/core/errors';
import { listFile } from '../../src/core/formats';
import { arrange } from '../../src/core/formats/capture';
import { isReadable } from '../../src/core/formats/reader';
import { memorySource } from '../../src/core/tensor/byte-source';
import { readValues } from '../../src/core/tensor/read';
import { elementCount } from '../../src/core/tensor/tensor';
import { unzip } from '../../src/main/engine/unzip';

const DATA = fileURLToPath(new URL('../data/formats', import.meta.url));
const MAX_INPUT_MS = 5000;

/** Small valid files of every format, by name. */
export const SEEDS = new Map([
  ...readdirSync(DATA, { recursive: true })
    .filter((path) => /\.\w+$/.test(path) && !/expected|make|blocks|rounding|types/.test(path))
    .sort()
    .map((path) => [basename(path), readFileSync(join(DATA, path))]),
  ['sheet.csv', Buffer.from('sep=;\r\nTitle\r\n;a;b\r\n0;"1.000,5";-2\r\n1;nan;4e-3\r\n')],
  ['printed.txt', Buffer.from('tensor([[1., 2.],\n  [3., inf]], dtype=torch.float16)')],
]);

/** Lists a file held in memory, and reads both ends of each tensor. */
export async function readAll(name, bytes) {
  const sibling = async (file) => {
    if (!SEEDS.has(file)) throw new InputError({ file, problem: 'no such file' });
    return memorySource(file, SEEDS.get(file));
  };
  const { entries } = arrange(name, await listFile(memorySource(name, bytes), { sibling, unzip }));
  for (const tensor of entries.filter(isReadable)) {
    const count = elementCount(tensor.shape);
    await readValues(tensor, 0, Math.min(count, 64));
    await readValues(tensor, Math.max(0, count - 64));
  }
}

const EDGES = [
  '\0',
  '\xff',
  '\x7f',
  '\x80',
  '\xff\xff\xff\xff',
  '\xff\xff\xff\x7f',
  '\0\0\0\0',
  '\xff'.repeat(8),
];
const WORDS = [
  ...'[]{}(),;:"\'\\\n\t -.e019#',
  '1e999',
  '9'.repeat(19),
  'null',
  '__proto__',
  ...'2QRbehjqstu\x81\x85\x93',
];

function mutate(original, below) {
  const pick = (list) => Buffer.from(list[below(list.length)], 'latin1');
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(3); edits > 0 && bytes.length > 0; edits--) {
    // Headers lie at the start, and a zip's directory at the end.
    const near = below(Math.min(bytes.length, 300));
    const at = [below(bytes.length), near, bytes.length - 1 - near][below(3)];
    const [other, length] = [below(bytes.length), 1 + below(24)];
    const splice = (removed, added) =>
      (bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]));
    const edit = [
      () => (bytes[at] ^= 1 << below(8)),
      () => (bytes[at] = below(256)),
      () => pick(EDGES).copy(bytes, at),
      () => pick(WORDS).copy(bytes, at),
      () => bytes.copy(bytes, at, other, other + length),
      () => splice(0, pick(WORDS)),
      () => splice(length, Buffer.alloc(0)),
      () => splice(0, Buffer.alloc(length * below(200), bytes.subarray(at, at + length))),
    ];
    edit[below(edit.length)]();
  }
  return bytes;
}

/** A fault is any error but a `refusal`, or an input that takes too long. */
export async function fuzz({ seed, count, files = SEEDS, read = readAll, refusal = InputError }) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  const seeds = [...files];
  const report = { accepted: 0, refused: 0, slowestMs: 0, faults: [] };
  for (let input = 0; input < count; input++) {
    const [name, original] = seeds[below(seeds.length)];
    const bytes = mutate(original, below);
    const start = performance.now();
    try {
      await read(name, bytes);
      report.accepted++;
    } catch (error) {
      if (error instanceof refusal) report.refused++;
      else report.faults.push({ input, name, cause: error.stack });
    }
    const ms = performance.now() - start;
    if (ms > MAX_INPUT_MS) report.faults.push({ input, name, cause: `took ${ms} ms` });
    report.slowestMs = Math.max(report.slowestMs, ms);
  }
  return report;
}
