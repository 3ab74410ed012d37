import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { DTYPES, type Dtype } from '../dtypes';
import { fileName, InputError } from '../errors';
import { valueText } from '../protocol/number-text';
import type { ByteSource } from '../tensor/byte-source';
import { readValues } from '../tensor/read';
import { byteLength, type Tensor } from '../tensor/tensor';
import { mapping, readDocument } from './document';
import { EMPTY_SCOPE, innerScope } from './expression';
import type { Place } from './place';
import { dtype, named, quantity, shape, version } from './schema/common';

export const layoutSchema = mapping({
  version,
  endian: z.enum(['little', 'big']).optional(),
  header: named(dtype).optional().describe('Scalar fields from byte 0, in order and unpadded.'),
  tensors: named(
    mapping({
      dtype,
      shape,
      offset: quantity.optional().describe('In bytes. Default: where the tensor before it ends.'),
    }),
  ).describe('In file order. Shapes may use the header fields.'),
  rest: z.literal('ignore').optional().describe('Accepts bytes after the last tensor.'),
});

/** How a headerless or home-made binary file is laid out: a `*.layout.yaml` file. */
export interface Layout {
  spec: z.output<typeof layoutSchema>;
  root: Place;
}

export type Header = ReadonlyMap<string, number>;

/** Every edit of a kernel reads its case's layouts again. */
const layouts = new LRUCache<string, Layout>({ max: 32 });

export function readLayout(file: string, text: string): Layout {
  const key = JSON.stringify([file, text]);
  const layout = layouts.get(key) ?? readDocument(file, text, layoutSchema);
  layouts.set(key, layout);
  return layout;
}

export const describeHeader = (header: Header): string =>
  [...header].map(([name, value]) => `${name} = ${valueText(value)}`).join(', ');

const headerFields = ({ spec }: Layout): [string, Dtype][] => Object.entries(spec.header ?? {});

const headerBytes = (layout: Layout): number =>
  headerFields(layout).reduce((bytes, [, type]) => bytes + DTYPES[type].blockBytes, 0);

export async function readHeader(layout: Layout, source: ByteSource): Promise<Header> {
  if (source.size < headerBytes(layout)) {
    throw new InputError({
      file: source.name,
      expected: `a header of ${headerBytes(layout)} bytes`,
      found: `${source.size} bytes`,
      remedy: 'The file ends early. Capture it again.',
    });
  }
  const header = new Map<string, number>();
  const bigEndian = layout.spec.endian === 'big';
  let byteOffset = 0;
  for (const [name, type] of headerFields(layout)) {
    if (DTYPES[type].blockElements > 1) {
      throw layout.root.at('header', name).error({ expected: 'a scalar type', found: type });
    }
    const [value] = await readValues({
      name,
      dtype: type,
      shape: [],
      source,
      byteOffset,
      bigEndian,
    });
    header.set(name, value);
    byteOffset += DTYPES[type].blockBytes;
  }
  return header;
}

/** Where the tensors lie for these header values, and the size of file that they need. */
export function placeTensors(
  layout: Layout,
  header: Header,
  source: ByteSource,
): { tensors: Tensor[]; size: number } {
  const scope = innerScope(EMPTY_SCOPE, header);
  let end = headerBytes(layout);
  let size = end;
  const tensors = Object.entries(layout.spec.tensors).map(([name, spec]): Tensor => {
    const place = layout.root.at('tensors', name);
    const sizes = spec.shape.map((axis, index) => place.at('shape', index).number(axis, scope));
    const { blockElements } = DTYPES[spec.dtype];
    if (
      !sizes.every((axis) => Number.isSafeInteger(axis) && axis >= 0) ||
      (sizes.at(-1) ?? 1) % blockElements !== 0
    ) {
      throw new InputError({
        file: source.name,
        problem: `${fileName(layout.root.file)} gives "${name}" the impossible shape ${spec.dtype}[${sizes.join(', ')}]`,
        remedy: header.size > 0 ? `The header reads ${describeHeader(header)}.` : undefined,
      });
    }
    const byteOffset =
      spec.offset === undefined ? end : place.at('offset').integer(spec.offset, scope);
    const tensor = { name, dtype: spec.dtype, shape: sizes, source, byteOffset };
    end = byteOffset + byteLength(tensor);
    size = Math.max(size, end);
    return { ...tensor, bigEndian: layout.spec.endian === 'big' };
  });
  return { tensors, size };
}

/** Reads the header alone, and refuses a file whose size is not the one that it implies. */
export async function applyLayout(
  layout: Layout,
  source: ByteSource,
): Promise<{ header: Header; tensors: Tensor[] }> {
  const header = await readHeader(layout, source);
  const { tensors, size } = placeTensors(layout, header, source);
  if (source.size === size || (source.size > size && layout.spec.rest)) return { header, tensors };
  throw new InputError({
    file: source.name,
    expected: `${size} bytes${header.size > 0 ? ` for its header (${describeHeader(header)})` : ''}`,
    found: `${source.size} bytes`,
    remedy:
      source.size < size
        ? `The file ends early, or is not laid out as ${fileName(layout.root.file)} says.`
        : `The file holds more than ${fileName(layout.root.file)} describes.`,
  });
}
