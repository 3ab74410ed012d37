import { DTYPES, isScalarDtype } from '../../dtypes';
import { bytesOf } from '../../dtypes/typed-view';
import {
  byteLength,
  describeType,
  elementCount,
  memoryTensor,
  type Tensor,
} from '../../tensor/tensor';
import type { Scope } from '../expression';
import { hostValue, literalValue, type TensorType, type Value } from '../graph';
import type { Place } from '../place';
import { narrowed, type Exact } from '../whole-numbers';
import { declaredType, reportedAt, type SourceSite } from './context';

const CHUNK_ELEMENTS = 1 << 16;

/** `exact` refuses a fraction in an integer type, which `encode` would round. */
export function generate(
  type: TensorType,
  element: (index: number) => number,
  exact = true,
): Tensor {
  const { name, dtype, shape } = type;
  if (!isScalarDtype(dtype))
    throw new RangeError(`numbers cannot be written as the block type ${dtype}`);
  const traits = DTYPES[dtype];
  const count = elementCount(shape);
  const bytes = new Uint8Array(byteLength(type));
  const buffer = new Float64Array(Math.min(count, CHUNK_ELEMENTS));
  for (let start = 0; start < count; start += CHUNK_ELEMENTS) {
    const chunk = buffer.subarray(0, count - start);
    for (let at = 0; at < chunk.length; at++) chunk[at] = element(start + at);
    const fraction =
      exact && traits.kind === 'int'
        ? chunk.find((value) => !Number.isSafeInteger(value))
        : undefined;
    if (fraction !== undefined) throw new RangeError(`${dtype} cannot hold ${fraction} exactly`);
    bytes.set(traits.encode(chunk), start * traits.blockBytes);
  }
  return memoryTensor(name, dtype, shape, bytes);
}

/** As `generate`, where an element may be an integer past 2^53. */
export function generateExact(type: TensorType, element: (index: number) => Exact): Tensor {
  const { name, dtype, shape } = type;
  const traits = DTYPES[dtype];
  if (traits.kind !== 'int') return generate(type, (index) => Number(element(index)));
  const [least, most] = [traits.min, traits.max].map(narrowed);
  function held(index: number): Exact {
    const value = element(index);
    if (typeof value === 'number' && !Number.isSafeInteger(value))
      throw new RangeError(`${dtype} cannot hold ${value} exactly`);
    if (value >= least && value <= most) return value;
    const mask = `& 0x${most.toString(16)}`;
    const remedy =
      least === 0 ? `. A formula does not wrap round: to do so, end it with "${mask}"` : '';
    throw new RangeError(`expected integers from ${least} to ${most}, found ${value}${remedy}`);
  }
  if (traits.blockBytes < 8) return generate(type, (index) => Number(held(index)));
  const values = new BigUint64Array(elementCount(shape));
  for (let index = 0; index < values.length; index++) values[index] = BigInt(held(index));
  return memoryTensor(name, dtype, shape, bytesOf(values));
}

function flatten(values: unknown, place: Place): { shape: number[]; leaves: [unknown, Place][] } {
  if (!Array.isArray(values)) return { shape: [], leaves: [[values, place]] };
  const items = values.map((item, index) => flatten(item, place.at(index)));
  const inner = items.at(0)?.shape ?? [];
  const ragged = items.findIndex(({ shape }) => shape.join() !== inner.join());
  if (ragged >= 0) {
    throw place.at(ragged).error({
      expected: `the shape [${inner.join(', ')}]`,
      found: `[${items[ragged].shape.join(', ')}]`,
    });
  }
  return { shape: [items.length, ...inner], leaves: items.flatMap(({ leaves }) => leaves) };
}

function leafNumber(leaf: unknown, place: Place, scope: Scope): number {
  if (typeof leaf === 'object' || leaf === undefined) throw place.error({ expected: 'a number' });
  return place.number(leaf as number | string | boolean, scope);
}

/** A 64-bit integer is read from its spelling, since YAML's numbers keep 53 bits. */
function wideInteger(leaf: unknown, place: Place, scope: Scope, dtype: 'i64' | 'u64'): bigint {
  const value = leafNumber(leaf, place, scope);
  const text = Number.isSafeInteger(value)
    ? String(value)
    : typeof leaf === 'string'
      ? leaf
      : place.spelling(value);
  const { min, max } = DTYPES[dtype];
  if (/^(-?\d+|0x[\da-f]+)$/i.test(text) && BigInt(text) >= min && BigInt(text) <= max)
    return BigInt(text);
  throw place.error({ problem: `${dtype} cannot hold ${text} exactly` });
}

export function listedValue(site: SourceSite): Value {
  const { fields, place, scope } = site;
  const { shape, leaves } = flatten(fields.values, place.at('values'));
  const type = declaredType(site, shape);
  if (leaves.length !== elementCount(type.shape)) {
    throw place.at('values').error({
      expected: `${elementCount(type.shape)} values for ${describeType(type)}`,
      found: `${leaves.length}`,
    });
  }
  const { dtype } = type;
  if (dtype === 'i64' || dtype === 'u64') {
    return literalValue(
      type,
      bytesOf(BigInt64Array.from(leaves, ([leaf, at]) => wideInteger(leaf, at, scope, dtype))),
    );
  }
  const numbers = Float64Array.from(leaves, ([leaf, at]) => leafNumber(leaf, at, scope));
  const recipe = ['values', bytesOf(numbers).join()];
  return hostValue(
    type,
    recipe,
    [],
    reportedAt(place, () => generate(type, (index) => numbers[index])),
  );
}

export function filledValue(site: SourceSite): Value {
  const type = declaredType(site);
  const value = site.place.at('fill').number(site.fields.fill ?? 0, site.scope);
  const recipe = ['fill', Object.is(value, -0) ? '-0' : String(value)];
  return hostValue(
    type,
    recipe,
    [],
    reportedAt(site.place, () => generate(type, () => value)),
  );
}

/** Where keys outnumber queries, the queries are the last ones, as with a cache. */
export function maskValue(site: SourceSite): Value {
  const type = declaredType(site);
  if (type.shape.length < 2)
    throw site.place.error({
      expected: 'a shape that ends in [queries, keys]',
      found: describeType(type),
    });
  const [queries, keys] = type.shape.slice(-2);
  const masked = site.place.at('masked').number(site.fields.masked ?? -Infinity, site.scope);
  const element = (index: number): number =>
    index % keys > (Math.floor(index / keys) % queries) + keys - queries ? masked : 0;
  return hostValue(
    type,
    ['causal', String(masked)],
    [],
    reportedAt(site.place, () => generate(type, element)),
  );
}
