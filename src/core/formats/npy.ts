import { DTYPES, type Dtype } from '../dtypes';
import { dataView } from '../dtypes/typed-view';
import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';
import { byteLength, contiguousStrides, describeType, type Tensor } from '../tensor/tensor';
import { withStrides } from '../tensor/views';
import {
  checkFits,
  checkLimit,
  checkShape,
  FORMAT_LIMITS,
  readHeader,
  tensorPlace,
} from './checks';
import {
  isReadable,
  startsWith,
  unsupportedType,
  type Entry,
  type FormatHost,
  type FormatReader,
  type Listing,
} from './reader';

const MAGIC = '\x93NUMPY';
const MAX_HEADER_BYTES = 2 ** 20;

/** NumPy's type codes, less the byte order. */
const NPY_TYPES = new Map<string, Dtype>([
  ['b1', 'bool'],
  ['u1', 'u8'],
  ['i1', 'i8'],
  ['u2', 'u16'],
  ['i2', 'i16'],
  ['u4', 'u32'],
  ['i4', 'i32'],
  ['u8', 'u64'],
  ['i8', 'i64'],
  ['f2', 'f16'],
  ['f4', 'f32'],
  ['f8', 'f64'],
  ['V2', 'bf16'],
]);

async function readNpyHeader(source: ByteSource, offset: number) {
  const lead = await readHeader(source, offset, 12);
  const version = lead[6];
  if (!startsWith(lead, MAGIC) || version < 1 || version > 3) {
    const found = startsWith(lead, MAGIC) ? `version ${version}` : 'no signature';
    throw new InputError({ file: source.name, expected: '.npy version 1, 2 or 3', found });
  }
  const view = dataView(lead);
  const [start, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  checkFits(source, 'header', offset + start, length);
  checkLimit(source, 'bytes of header', length, MAX_HEADER_BYTES);
  const text = new TextDecoder().decode(await readHeader(source, offset + start, length));
  return { ...parseHeader(source, text), byteOffset: offset + start + length };
}

/** The header is a Python literal. Its three values are picked out, and nothing is evaluated. */
function parseHeader(source: ByteSource, text: string) {
  const field = (key: string, value: RegExp): string => {
    const match = new RegExp(`['"]${key}['"]\\s*:\\s*${value.source}`).exec(text);
    if (match) return match[1];
    throw new InputError({ file: source.name, place: 'header', problem: `no valid "${key}"` });
  };
  const descr = field('descr', /('[^']*'|"[^"]*"|\[)/);
  const sizes = field('shape', /\(([^()]{0,2000})\)/).replace(/,\s*$/, '');
  const toSize = (size: string): number => Number(/^\s*(\d+)L?\s*$/.exec(size)?.[1]);
  return {
    descr: descr === '[' ? 'record' : descr.slice(1, -1),
    isFortran: field('fortran_order', /(True|False)/) === 'True',
    shape: checkShape(source, '', sizes.trim() === '' ? [] : sizes.split(',').map(toSize)),
  };
}

/** How NumPy describes an array, in a header or in a pickle. */
export interface NumpyArray {
  descr: string;
  shape: number[];
  isFortran: boolean;
  source: ByteSource;
  byteOffset: number;
}

export function numpyEntry(name: string, array: NumpyArray, rawDtype?: Dtype): Entry {
  const { descr, shape, isFortran, source, byteOffset } = array;
  const code = descr.replace(/^[<>|=]/, '');
  const isUnnamedByte = code === 'V1' || code === 'f1';
  const given = rawDtype && DTYPES[rawDtype].blockBytes === 1 ? rawDtype : undefined;
  const dtype = isUnnamedByte ? given : NPY_TYPES.get(code);
  if (!dtype) {
    const entry = unsupportedType(name, descr.replace(/^.c(\d+)$/, complexName), shape);
    const reason = `${descr} does not say which 8-bit type it is. Give --raw f8_e4m3 or --raw f8_e5m2`;
    return isUnnamedByte ? { ...entry, reason } : entry;
  }
  const tensor: Tensor = { name, dtype, shape, source, byteOffset };
  checkFits(source, tensorPlace(name) ?? 'data', byteOffset, byteLength(tensor));
  if (descr.startsWith('>')) tensor.bigEndian = true;
  if (!isFortran) return tensor;
  return withStrides(tensor, shape, contiguousStrides(shape.toReversed()).reverse());
}

const complexName = (_: string, bytes: string): string => `complex${8 * Number(bytes)}`;

/** Repeated calls of `numpy.save` on one open file leave several arrays, which are numbered. */
async function list(source: ByteSource, { rawDtype }: FormatHost): Promise<Listing> {
  const entries: Entry[] = [];
  const notes = new Set<string>();
  for (let offset = 0; ;) {
    const header = await readNpyHeader(source, offset);
    const entry = numpyEntry('', { ...header, source }, rawDtype);
    checkLimit(source, 'tensors', entries.push(entry), FORMAT_LIMITS.tensors);
    if (!isReadable(entry)) break;
    if (entry.dtype === 'bf16')
      notes.add(`Untyped 2-byte values (${header.descr}) are taken as bf16.`);
    offset = entry.byteOffset + byteLength(entry);
    const rest = source.size - offset;
    if (rest === 0) break;
    // Looking for another array in a deflated member would mean inflating all of this one.
    const canSeek = source.region ?? source.bytes;
    if (canSeek && startsWith(await readRange(source, offset, Math.min(rest, 6)), MAGIC)) continue;
    throw new InputError({
      file: source.name,
      problem: `${rest} bytes follow the data of ${describeType(entry)}`,
      remedy: 'The header does not describe the whole file. Capture it again.',
    });
  }
  const numbered = entries.map((entry, at) => ({ ...entry, name: `${at}` }));
  return { format: 'npy', entries: entries.length > 1 ? numbered : entries, notes: [...notes] };
}

export const npy: FormatReader = { matches: (head) => startsWith(head, MAGIC), list };

export const npyCode = (dtype: Dtype): string | undefined =>
  [...NPY_TYPES].find(([, type]) => type === dtype)?.[0];

/** A version 1 header, padded so that the data is aligned. */
export function npyHeader(code: string, shape: readonly number[]): Uint8Array {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const descr = `${code.endsWith('1') ? '|' : '<'}${code}`;
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const length = Math.ceil((fields.length + 11) / 64) * 64 - 10;
  const lead = `${MAGIC}\x01\x00${String.fromCharCode(length & 255, length >> 8)}`;
  return Uint8Array.from(`${lead}${fields.padEnd(length - 1)}\n`, (char) => char.charCodeAt(0));
}
