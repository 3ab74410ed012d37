import { DTYPES, isDtype } from '../../dtypes';
import { InputError } from '../../errors';
import { memorySource, type ByteSource } from '../../tensor/byte-source';
import { elementCount } from '../../tensor/tensor';
import { withStrides } from '../../tensor/views';
import { checkLimit, checkShape, FORMAT_LIMITS, isSize, tensorPlace } from '../checks';
import { numpyEntry } from '../npy';
import { storedOrder, unsupportedType, type Entry, type Listing } from '../reader';
import {
  Label,
  NumpyArrayRecord,
  NumpyDtypeRecord,
  OpaqueRecord,
  StorageRecord,
  TensorRecord,
} from './records';
import { MAX_OPCODES } from './unpickle';

const MAX_DEPTH = 64;
/** A stride of 0 lets a few bytes stand for any number of elements. */
const MAX_REPEATED_ELEMENTS = 2 ** 31;

const TYPES = new Map(
  Object.entries({
    Bool: 'bool',
    Byte: 'u8',
    Char: 'i8',
    Short: 'i16',
    Int: 'i32',
    Long: 'i64',
    Half: 'f16',
    BFloat16: 'bf16',
    Float: 'f32',
    Double: 'f64',
    ComplexFloat: 'complex64',
    ComplexDouble: 'complex128',
    Untyped: 'u8',
    float8_e4m3fn: 'f8_e4m3',
    float8_e5m2: 'f8_e5m2',
  }),
);

/** Our name for a storage class or a dtype, or PyTorch's where there is none. */
export function typeName(label: unknown): string {
  const name = label instanceof Label && typeof label.name === 'string' ? label.name : 'unknown';
  const short = name.replace(/^(?:(b?f)loat|(u)int|(i)nt)(8|16|32|64)$/, '$1$2$3$4');
  return TYPES.get(name.replace(/Storage$/, '')) ?? short;
}

export interface Storage {
  source: ByteSource;
  offset: number;
  length: number;
}

export interface TorchFile {
  source: ByteSource;
  storage(key: string): Storage | undefined;
  bigEndian: boolean;
}

function tensorEntry(file: TorchFile, name: string, record: TensorRecord): Entry {
  const where = { file: file.source.name, place: tensorPlace(name) };
  const { storage: stored, offset, strides, flags } = record;
  const shape = [...checkShape(file.source, name, record.shape)];
  const isRecord = stored instanceof StorageRecord;
  const storage = isRecord && typeof stored.key === 'string' && file.storage(stored.key);
  if (!storage) throw new InputError({ ...where, problem: 'its storage is missing' });
  const hasStrides = Array.isArray(strides) && strides.length === shape.length;
  if (!isSize(offset) || !hasStrides || !strides.every(isSize)) {
    throw new InputError({ ...where, problem: 'its offset or strides are not valid' });
  }
  const dtype = typeName(record.dtype ?? stored.type);
  if (!isDtype(dtype)) return unsupportedType(name, dtype, shape);
  if (flags instanceof Map && flags.get('neg')) {
    return { name, dtype, shape, reason: 'it is a negated view. Call resolve_neg() before saving' };
  }
  const width = DTYPES[dtype].blockBytes;
  const count = elementCount(shape);
  const last = shape.reduce((sum, size, axis) => sum + (size - 1) * strides[axis], offset);
  if (count > 0 && (last + 1) * width > storage.length) {
    throw new InputError({
      ...where,
      expected: `a storage of at least ${(last + 1) * width} bytes`,
      found: `${storage.length}`,
    });
  }
  const limit = Math.max(MAX_REPEATED_ELEMENTS, storage.length);
  checkLimit(file.source, `repeated elements in tensor "${name}"`, count, limit);
  const byteOffset = storage.offset + offset * width;
  const tensor = { name, dtype, shape, source: storage.source, byteOffset };
  return withStrides(file.bigEndian ? { ...tensor, bigEndian: true } : tensor, shape, strides);
}

/** Lists the tensors in nested dicts, lists and tuples, with their keys joined by dots. */
export function listRecords(file: TorchFile, root: unknown): Listing {
  const { source } = file;
  const entries: Entry[] = [];
  const parents = new Set<unknown>();
  const arrayBytes = new Map<unknown, Uint8Array>();
  let visits = 0;
  let others = 0;

  function arrayEntry(name: string, { state }: NumpyArrayRecord): Entry {
    const [, sizes, type, isFortran, data] = state;
    const [order, code] = type instanceof NumpyDtypeRecord ? [type.state[1], type.code] : [];
    const descr = [order, code].filter((part) => typeof part === 'string').join('');
    if (typeof data === 'string' && !arrayBytes.has(data)) {
      arrayBytes.set(
        data,
        new Uint8Array(data.length).map((_, at) => data.charCodeAt(at)),
      );
    }
    const bytes = data instanceof Uint8Array ? data : (arrayBytes.get(data) ?? new Uint8Array());
    return numpyEntry(name, {
      descr: descr.slice(0, 20),
      shape: checkShape(source, name, sizes),
      isFortran: isFortran === true,
      source: memorySource(source.name, bytes),
      byteOffset: 0,
    });
  }

  function visit(name: string, value: unknown): void {
    checkLimit(source, 'values in the pickle', ++visits, MAX_OPCODES);
    checkLimit(source, 'tensors', entries.length, FORMAT_LIMITS.tensors);
    checkLimit(source, 'levels of nesting', parents.size, MAX_DEPTH);
    if (value instanceof TensorRecord) entries.push(tensorEntry(file, name, value));
    else if (value instanceof NumpyArrayRecord) entries.push(arrayEntry(name, value));
    else if (value instanceof OpaqueRecord) {
      entries.push(unsupportedType(name, value.kind, checkShape(source, name, value.shape ?? [])));
    } else if (!(value instanceof Map) && !Array.isArray(value)) others++;
    else if (!parents.has(value)) {
      parents.add(value);
      value.forEach((child: unknown, key: unknown) => {
        const part = keyText(key);
        checkLimit(
          source,
          'characters in a name',
          name.length + part.length,
          FORMAT_LIMITS.nameLength,
        );
        visit(name === '' ? part : `${name}.${part}`, child);
      });
      parents.delete(value);
    }
  }

  try {
    visit('', root);
  } catch (error) {
    // A pickle can replace the very fields and methods that the walk relies on.
    if (!(error instanceof TypeError)) throw error;
    throw new InputError({ file: source.name, problem: 'the pickle is damaged' });
  }
  const notes = others > 0 ? [`Values that are not tensors are left out: ${others}.`] : [];
  return { format: 'pytorch', entries, notes, runOrder: storedOrder(entries) };
}

/** A tuple as a key, such as `(3, 'attn')`, reads as `3.attn`. */
const keyText = (key: unknown): string =>
  (Array.isArray(key) ? key.slice(0, 8) : [key])
    .map((part) => (['string', 'number', 'boolean'].includes(typeof part) ? String(part) : '?'))
    .join('.');
