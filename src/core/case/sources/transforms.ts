import { DTYPES, isScalarDtype, type Dtype } from '../../dtypes';
import { readValues } from '../../tensor/read';
import {
  byteLength,
  describeType,
  elementCount,
  memoryTensor,
  type Tensor,
} from '../../tensor/tensor';
import {
  cast,
  concat,
  pad,
  permute,
  reinterpret,
  reshape,
  slice,
  takeRows,
} from '../../tensor/views';
import { hostValue, type Value } from '../graph';
import type { Place } from '../place';
import { resolveRegion, type Region } from '../region';
import { checkType, reportedAt, type SourceSite } from './context';

/** A tensor of this type with no data, from which a lazy view tells the type of its result. */
const outline = ({ name, dtype, shape }: Value): Tensor =>
  memoryTensor(name, dtype, shape, new Uint8Array());

export const reshaped = (value: Value, shape: readonly number[]): Value =>
  shape.join() === value.shape.join()
    ? value
    : hostValue({ ...value, shape }, 'reshape', [value], ([tensor]) => reshape(tensor, shape));

export function sliced(value: Value, region: Region): Value {
  const type = slice(outline(value), region);
  if (elementCount(type.shape) === elementCount(value.shape)) return reshaped(value, type.shape);
  return hostValue(type, ['slice', region], [value], ([tensor]) => slice(tensor, region));
}

function withRows(value: Value, name: string, site: SourceSite): Value {
  const place = site.place.at('rows');
  const indices = site.tensor(name);
  if (!indices || DTYPES[indices.dtype].kind !== 'int' || value.shape.length < 2) {
    throw place.error({
      expected: 'a tensor of integers that index a table',
      found: `"${name}" and ${describeType(value)}`,
    });
  }
  const type = checkType({ ...value, shape: [...indices.shape, ...value.shape.slice(1)] }, place);
  // A kernel's wrong or unwritten index must fail its own row, and not end the run.
  const inTable = (row: number): number =>
    indices.fromGpu && !(row >= 0 && row < value.shape[0]) ? 0 : row;
  const compute = async ([table, rows]: Tensor[]): Promise<Tensor> => {
    const wanted = [...(await readValues(rows))];
    const taken = await takeRows(table, wanted.map(inTable));
    const rowBytes = byteLength(type) / wanted.length;
    wanted.forEach(
      (row, at) =>
        row === inTable(row) || taken.source.bytes?.fill(0xff, at * rowBytes, (at + 1) * rowBytes),
    );
    return reshape(taken, type.shape);
  };
  return hostValue(type, 'rows', [value, indices], reportedAt(place, compute));
}

function permuted(value: Value, order: readonly number[], place: Place): Value {
  if (order.toSorted((a, b) => a - b).join() !== [...value.shape.keys()].join()) {
    throw place.error({
      expected: `each axis of ${describeType(value)} once, counted from 0`,
      found: `[${order.join(', ')}]`,
    });
  }
  if (order.every((axis, at) => axis === at)) return value;
  return hostValue(permute(outline(value), order), ['permute', order], [value], ([tensor]) =>
    permute(tensor, order),
  );
}

function padded(value: Value, { fields, place, scope }: SourceSite): Value {
  const amounts = (fields.pad ?? []).map(
    (pair, axis) => place.at('pad', axis).integers(pair, scope) as [number, number],
  );
  if (amounts.length !== value.shape.length) {
    throw place.at('pad').error({
      expected: `one [before, after] for each axis of ${describeType(value)}`,
      found: `${amounts.length}`,
    });
  }
  const filler = place.at('padWith').number(fields.padWith ?? 0, scope);
  const shape = value.shape.map((size, axis) => amounts[axis][0] + size + amounts[axis][1]);
  const type = checkType(
    { name: value.name, dtype: isScalarDtype(value.dtype) ? value.dtype : 'f32', shape },
    place,
  );
  return hostValue(
    type,
    ['pad', amounts, String(filler)],
    [value],
    reportedAt(place, ([tensor]) => pad(tensor, amounts, filler)),
  );
}

function reinterpreted(value: Value, dtype: Dtype, place: Place): Value {
  const { blockElements, blockBytes } = DTYPES[dtype];
  const lineBytes = byteLength({ dtype: value.dtype, shape: value.shape.slice(-1) });
  if (lineBytes % blockBytes !== 0) {
    throw place.error({
      expected: `a last axis of a multiple of ${blockBytes} bytes`,
      found: `${lineBytes} in ${describeType(value)}`,
    });
  }
  const shape = [...value.shape.slice(0, -1), (lineBytes / blockBytes) * blockElements];
  const compute = async ([tensor]: Tensor[]): Promise<Tensor> =>
    reshape(await reinterpret(tensor, dtype), shape);
  return hostValue({ ...value, dtype, shape }, 'reinterpret', [value], reportedAt(place, compute));
}

export function joined(parts: readonly Value[], { name, fields, place }: SourceSite): Value {
  const { axis = 0 } = fields;
  const pattern = ({ dtype, shape }: Value): string =>
    `${dtype}[${shape.map((size, at) => (at === axis ? 'any' : size)).join(', ')}]`;
  const first = parts.at(0);
  if (first?.shape[axis] === undefined)
    throw place.error({ problem: `there is no axis ${axis} to join along` });
  const odd = parts.findIndex((part) => pattern(part) !== pattern(first));
  if (odd >= 0)
    throw place
      .at('concat', odd)
      .error({ expected: pattern(first), found: describeType(parts[odd]) });
  const size = parts.reduce((sum, { shape }) => sum + shape[axis], 0);
  const type = checkType({ name, dtype: first.dtype, shape: first.shape.with(axis, size) }, place);
  return hostValue(type, ['concat', axis], parts, (tensors) => concat(tensors, axis));
}

/** The order is fixed, whatever the order of the keys in the file. */
export function transformed(contents: Value, site: SourceSite): Value {
  const { fields, place, scope } = site;
  let value = contents;
  if (fields.rows !== undefined) value = withRows(value, fields.rows, site);
  if (fields.slice)
    value = sliced(value, resolveRegion(fields.slice, value.shape, place.at('slice'), scope));
  if (fields.reshape) {
    const shape = place.at('reshape').integers(fields.reshape, scope);
    if (elementCount(shape) !== elementCount(value.shape)) {
      throw place.at('reshape').error({
        expected: `${elementCount(value.shape)} elements, as in ${describeType(value)}`,
        found: `[${shape.join(', ')}]`,
      });
    }
    value = reshaped(value, shape);
  }
  if (fields.permute) value = permuted(value, fields.permute, place.at('permute'));
  if (fields.pad) value = padded(value, site);
  const { cast: dtype } = fields;
  if (dtype && dtype !== value.dtype) {
    const type = checkType({ ...value, dtype }, place);
    value = hostValue(
      type,
      'cast',
      [value],
      reportedAt(place.at('cast'), ([tensor]) => cast(tensor, dtype)),
    );
  }
  if (fields.reinterpret && fields.reinterpret !== value.dtype)
    value = reinterpreted(value, fields.reinterpret, place.at('reinterpret'));
  return value;
}
