import { DTYPES, isDtype } from '../dtypes';
import { fileName, InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { elementCount } from '../tensor/tensor';
import { checkExtents, checkLimit, checkShape, tensorPlace, type Extent } from './checks';
import { readGgufHeader } from './gguf-header';
import {
  startsWith,
  storedOrder,
  unsupportedType,
  type Entry,
  type FormatHost,
  type FormatReader,
  type Listing,
} from './reader';

const DEFAULT_ALIGNMENT = 32;
const MAX_PARTS = 99_999;

/** ggml's type names, by id. A dash marks an id that is no longer in use. */
const TYPE_NAMES = `
  f32 f16 q4_0 q4_1 - - q5_0 q5_1 q8_0 q8_1
  q2_k q3_k q4_k q5_k q6_k q8_k iq2_xxs iq2_xs iq3_xxs iq1_s
  iq4_nl iq3_s iq2_s iq4_xs i8 i16 i32 i64 f64 iq1_m
  bf16 - - - tq1_0 tq2_0 - - - mxfp4
  nvfp4 q1_0 q2_0`
  .trim()
  .split(/\s+/);

/** Bytes per 256 elements of the types that are not decoded, so that truncation still shows. */
const UNDECODED_BLOCK_BYTES: Partial<Record<string, number>> = {
  q8_k: 292,
  iq2_xxs: 66,
  iq2_xs: 74,
  iq2_s: 82,
  iq3_xxs: 98,
  iq3_s: 110,
  iq1_s: 50,
  iq1_m: 56,
};

async function listPart(source: ByteSource) {
  const { settings, tensors, end } = await readGgufHeader(source);
  const alignment = settings.get('general.alignment') ?? DEFAULT_ALIGNMENT;
  if (!(alignment > 0)) {
    const mismatch = { expected: 'a positive integer', found: `${alignment}` };
    throw new InputError({ file: source.name, place: 'general.alignment', ...mismatch });
  }
  const dataStart = Math.ceil(end / alignment) * alignment;
  const extents: Extent[] = [];
  const entries = tensors.map(({ name, sizes, type, offset }): Entry => {
    const shape = checkShape(source, name, sizes.toReversed());
    const dtype = (TYPE_NAMES[type] ?? '-').replace('-', `ggml type ${type}`);
    const { blockElements, blockBytes } = isDtype(dtype)
      ? DTYPES[dtype]
      : { blockElements: 256, blockBytes: UNDECODED_BLOCK_BYTES[dtype] ?? 0 };
    const byteOffset = dataStart + offset;
    const length = Math.ceil(elementCount(shape) / blockElements) * blockBytes;
    extents.push({ name, offset: byteOffset, length });
    if (!isDtype(dtype)) return unsupportedType(name, dtype, shape);
    const line = shape.at(-1) ?? 1;
    if (line % blockElements === 0) return { name, dtype, shape, source, byteOffset };
    throw new InputError({
      file: source.name,
      place: tensorPlace(name),
      expected: `a last axis that is a multiple of ${blockElements}, as ${dtype} needs`,
      found: `${line}`,
    });
  });
  checkExtents(source, extents);
  return { settings, entries };
}

/** Any part of a split file stands for the whole. */
async function listParts(source: ByteSource, host: FormatHost, count: number): Promise<Entry[]> {
  checkLimit(source, 'parts', count, MAX_PARTS);
  const number = (part: number): string => `${part}`.padStart(5, '0');
  const stem = /^(.*)-\d{5}-of-\d{5}\.gguf$/.exec(fileName(source.name))?.[1];
  if (stem === undefined) {
    throw new InputError({
      file: source.name,
      problem: `it is one of ${count} parts, and its name does not lead to the others`,
      remedy: `Name the parts like model-00001-of-${number(count)}.gguf.`,
    });
  }
  const parts = [];
  for (let part = 0; part < count; part++) {
    const sibling = await host.sibling(`${stem}-${number(part + 1)}-of-${number(count)}.gguf`);
    const { settings, entries } = await listPart(sibling);
    if (settings.get('split.no') !== part || settings.get('split.count') !== count) {
      const problem = `its header says that it is not part ${part + 1} of ${count}`;
      throw new InputError({ file: sibling.name, problem });
    }
    parts.push(entries);
  }
  return parts.flat();
}

async function list(source: ByteSource, host: FormatHost): Promise<Listing> {
  const { settings, entries: own } = await listPart(source);
  const count = settings.get('split.count') ?? 0;
  const entries = count > 1 ? await listParts(source, host, count) : own;
  const promised = settings.get('split.tensors.count') ?? entries.length;
  if (count > 1 && promised !== entries.length) {
    const expected = `${promised} tensors in ${count} parts`;
    throw new InputError({ file: source.name, expected, found: `${entries.length}` });
  }
  return { format: 'gguf', entries, runOrder: storedOrder(entries) };
}

export const gguf: FormatReader = { matches: (head) => startsWith(head, 'GGUF'), list };
