import type { Dtype } from '../dtypes';
import { dataView } from '../dtypes/typed-view';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { byteLength, describeType } from '../tensor/tensor';
import {
  checkExtents,
  checkLimit,
  checkShape,
  FORMAT_LIMITS,
  isRecord,
  isSize,
  readHeader,
  tensorPlace,
  type Extent,
} from './checks';
import { unsupportedType, type FormatReader, type Listing } from './reader';

const TYPES = new Map<string, Dtype>(
  ('bool u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64 f8_e4m3 f8_e5m2'.split(' ') as Dtype[]).map(
    (dtype) => [dtype.toUpperCase(), dtype],
  ),
);

/** Parsing takes many times the bytes of a bracket, and a tensor needs three. */
const MAX_BRACKETS = 10 * FORMAT_LIMITS.tensors;

export function parseObject(source: ByteSource, bytes: Uint8Array): Record<string, unknown> {
  let brackets = 0;
  for (let i = 0; i < bytes.length; i++) if ((bytes[i] | 0x20) === 0x7b) brackets++;
  checkLimit(source, 'lists and objects in the header', brackets, MAX_BRACKETS);
  let problem = 'it is not a JSON object';
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (isRecord(value)) return value;
  } catch (error) {
    problem = `it is not valid JSON (${(error as Error).message})`;
  }
  throw new InputError({ file: source.name, place: 'header', problem });
}

/** The library sorts its header, so the run order needs a metadata key: a list of names. */
export function recordedOrder(metadata: unknown): string[] | undefined {
  const order = isRecord(metadata) ? (metadata.run_order ?? metadata.order) : undefined;
  if (typeof order !== 'string') return undefined;
  try {
    const names: unknown = JSON.parse(order);
    return Array.isArray(names) ? names.filter((name) => typeof name === 'string') : undefined;
  } catch {
    return order.split(/[,\n]/).map((name) => name.trim());
  }
}

function readEntry(source: ByteSource, name: string, fields: unknown, dataStart: number) {
  const where = { file: source.name, place: tensorPlace(name) };
  const { dtype: type, shape: sizes, data_offsets: offsets } = isRecord(fields) ? fields : {};
  const [begin, end] = Array.isArray(offsets) ? (offsets as unknown[]) : [];
  if (typeof type !== 'string' || !isSize(begin) || !isSize(end) || end < begin) {
    throw new InputError({ ...where, problem: 'its "dtype" or "data_offsets" is not valid' });
  }
  const shape = checkShape(source, name, sizes);
  const extent: Extent = { name, offset: dataStart + begin, length: end - begin };
  const dtype = TYPES.get(type);
  if (!dtype) return { extent, entry: unsupportedType(name, type, shape) };
  const entry = { name, dtype, shape, source, byteOffset: extent.offset };
  if (byteLength(entry) === extent.length) return { extent, entry };
  throw new InputError({
    ...where,
    expected: `${byteLength(entry)} bytes for ${describeType(entry)}`,
    found: `offsets ${extent.length} bytes apart`,
  });
}

async function list(source: ByteSource): Promise<Listing> {
  const headerBytes = Number(dataView(await readHeader(source, 0, 8)).getBigUint64(0, true));
  const header = parseObject(source, await readHeader(source, 8, headerBytes));
  const names = Object.keys(header).filter((name) => name !== '__metadata__');
  checkLimit(source, 'tensors', names.length, FORMAT_LIMITS.tensors);
  const read = names.map((name) => readEntry(source, name, header[name], 8 + headerBytes));
  const extents = read.map(({ extent }) => extent);
  checkExtents(source, extents);
  const spare = extents.reduce((rest, { length }) => rest - length, source.size - 8 - headerBytes);
  return {
    format: 'safetensors',
    entries: read.map(({ entry }) => entry),
    notes: spare > 0 ? [`${spare} bytes of data belong to no tensor.`] : [],
    runOrder: recordedOrder(header.__metadata__),
  };
}

export const safetensors: FormatReader = {
  matches: (head, name) =>
    /^[^]{4}\0{4}\{\s*["}]/.test(String.fromCharCode(...head.subarray(0, 32))) ||
    /\.safetensors$/i.test(name),
  list,
};
