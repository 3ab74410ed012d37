import type { Dtype } from '../dtypes';
import { dataView } from '../dtypes/typed-view';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { byteLength, contiguousStrides, type Tensor } from '../tensor/tensor';
import { withStrides } from '../tensor/views';
import { checkFits, checkLimit, checkShape, readHeader } from './checks';
import { startsWith, type FormatReader, type Listing } from './reader';

const MAGIC = '\x93NUMPY';
const MAX_HEADER_BYTES = 2 ** 20;

/** NumPy's type codes, less the byte order. */
export const NPY_TYPES = new Map<string, Dtype>([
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

async function readNpyHeader(source: ByteSource): Promise<{ text: string; end: number }> {
  const lead = await readHeader(source, 0, 12);
  const version = lead[6];
  if (!startsWith(lead, MAGIC) || version < 1 || version > 3) {
    const found = startsWith(lead, MAGIC) ? `version ${version}` : 'no signature';
    throw new InputError({ file: source.name, expected: '.npy version 1, 2 or 3', found });
  }
  const view = dataView(lead);
  const [start, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  checkLimit(source, 'bytes of header', length, MAX_HEADER_BYTES);
  const text = new TextDecoder().decode(await readHeader(source, start, length));
  return { text, end: start + length };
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

async function list(source: ByteSource): Promise<Listing> {
  const { text, end } = await readNpyHeader(source);
  const { descr, isFortran, shape } = parseHeader(source, text);
  const code = descr.replace(/^[<>|=]/, '');
  const dtype = NPY_TYPES.get(code);
  if (!dtype) {
    const reason = ['V1', 'f1'].includes(code)
      ? 'it does not say which one-byte type it holds. Name it with --raw f8_e4m3 or --raw f8_e5m2'
      : `NumPy's type ${descr} is not supported`;
    return { tensors: [], unsupported: [{ name: '', dtype: descr, shape, reason }] };
  }
  let tensor: Tensor = { name: '', dtype, shape, source, byteOffset: end };
  checkFits(source, 'data', end, byteLength(tensor));
  const notes: string[] = [];
  if (descr.startsWith('>')) tensor.bigEndian = true;
  if (code === 'V2') notes.push(`The type ${descr} is read as bf16.`);
  if (isFortran) {
    tensor = withStrides(tensor, shape, contiguousStrides(shape.toReversed()).reverse());
    notes.push('It is stored in Fortran order, and read in C order.');
  }
  return { tensors: [tensor], notes };
}

export const npy: FormatReader = {
  format: 'npy',
  matches: (head) => startsWith(head, MAGIC),
  list,
};
