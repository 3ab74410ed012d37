import { DTYPES } from '../dtypes';
import { contiguousStrides, type Tensor } from '../tensor/tensor';

/** Neighbouring columns that hold one quantity. */
export interface Quantity {
  name: string;
  start: number;
  count: number;
}

/** A table whose last axis holds several quantities. It is one tensor all the same. */
export interface Table extends Tensor {
  quantities?: Quantity[];
}

/** Names that differ only in their digits, such as `c0` to `c63`, number one axis. */
export function namedQuantities(names: string[]): Quantity[] {
  const stems = names.map((name) => name.replace(/\d+/g, ''));
  const starts = [...stems.keys()].filter((at) => stems[at] !== stems[at - 1]);
  return starts.map((start, at) => {
    const count = (starts.at(at + 1) ?? names.length) - start;
    const [first, last] = [start, start + count - 1].map((each) => names[each] || `${each + 1}`);
    return { name: count === 1 ? first : `${first}..${last}`, start, count };
  });
}

function columnsOf({ quantities: _, ...table }: Table, { start, count }: Quantity): Tensor {
  const strides = table.strides ?? contiguousStrides(table.shape);
  const skipped = start * strides[strides.length - 1] * DTYPES[table.dtype].blockBytes;
  const axes = count === 1 ? -1 : undefined;
  return {
    ...table,
    shape: table.shape.with(-1, count).slice(0, axes),
    strides: strides.slice(0, axes),
    byteOffset: table.byteOffset + skipped,
  };
}

/** The quantities of two tensors of one shape, if either is a table that has several. */
export function pairQuantities(
  got: Table,
  ref: Table,
): { name: string; got: Tensor; ref: Tensor }[] {
  const hasBlocks = [got, ref].some(({ dtype }) => DTYPES[dtype].blockElements > 1);
  if (hasBlocks || got.shape.join() !== ref.shape.join()) return [];
  const quantities = ref.quantities ?? got.quantities ?? [];
  const key = ({ name, count }: Quantity): string => `${count} ${name}`;
  const own = new Map(got.quantities?.map((each) => [key(each), each]));
  const namesakes = new Set(quantities.map((each) => own.get(key(each))));
  const areNamedAlike = namesakes.size === quantities.length && !namesakes.has(undefined);
  return quantities.map((each) => ({
    name: each.name,
    got: columnsOf(got, (areNamedAlike && own.get(key(each))) || each),
    ref: columnsOf(ref, each),
  }));
}
