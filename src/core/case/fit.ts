import { DTYPES } from '../dtypes';
import type { InputProblem } from '../errors';
import { byteLength, describeType } from '../tensor/tensor';
import {
  hasPadding,
  leavesOf,
  minimumSize,
  roundUp,
  runtimeArray,
  scalarTypes,
  type TypeLayout,
} from '../wgsl/layout';
import type { TensorType } from './graph';

const innermost = (layout: TypeLayout): TypeLayout =>
  layout.kind === 'array' ? innermost(layout.element) : layout;

/** Types that WGSL lacks are bound as words, but a dump that would merely be misread is refused. */
function typeFits({ dtype }: TensorType, layout: TypeLayout): boolean {
  const scalars: string[] = scalarTypes(layout);
  const { kind, blockBytes } = DTYPES[dtype];
  const item = innermost(layout);
  const isWords = scalars.every((scalar) => scalar === 'u32' || scalar === 'i32');
  if (kind === 'block' || dtype === 'u8')
    return isWords || item.kind === 'struct' || (kind === 'block' && scalars.join() === 'f16');
  if (scalars.includes(dtype)) return true;
  // Floats have no atomics of their own.
  if (dtype === 'f32')
    return leavesOf(layout).every((leaf) => leaf.kind === 'scalar' && leaf.atomic);
  if (blockBytes === 8) return isWords && item.size === 8;
  return blockBytes < 4 && dtype !== 'bool' && (isWords || scalars.length > 1);
}

function sizeProblem(tensor: TensorType, layout: TypeLayout): InputProblem | undefined {
  const bytes = byteLength(tensor);
  const open = runtimeArray(layout);
  const fits = (size: number): boolean =>
    open
      ? size >= minimumSize(layout) && (size - open.offset) % open.stride === 0
      : size === layout.size;
  if (fits(bytes) || fits(roundUp(bytes, 4))) return undefined;
  const start = open?.offset ? `${open.offset} bytes and then ` : '';
  return {
    expected: open
      ? `${start}one or more whole elements of ${open.stride} bytes for ${layout.text}`
      : `${layout.size} bytes for ${layout.text}`,
    found: `${bytes} bytes in "${tensor.name}", ${describeType(tensor)}`,
    remedy: open && bytes > 0 ? 'The kernel could not reach the rest: pad the tensor.' : undefined,
  };
}

/** Why a tensor cannot be bound as this WGSL type, if it cannot. */
export function misfit(tensor: TensorType, layout: TypeLayout): InputProblem | undefined {
  const found = `"${tensor.name}", ${describeType(tensor)}`;
  if (!typeFits(tensor, layout)) {
    const [scalar] = scalarTypes(layout);
    return {
      expected: `a tensor of ${scalarTypes(layout).join(' or ')} for ${layout.text}`,
      found,
      remedy: `Convert it with "cast: ${scalar}", or bind its bits through { view: ${tensor.name}, dtype: ${scalar} }.`,
    };
  }
  const item = innermost(layout);
  const line = tensor.shape.at(-1) ?? 1;
  const isDense =
    item.kind === 'struct'
      ? line * DTYPES[tensor.dtype].blockBytes < item.size && tensor.shape.length > 1
      : line === 3;
  if (hasPadding(layout) && isDense) {
    return {
      problem: `${layout.text} has padding, which ${found} lacks`,
      remedy: 'Add it with "pad".',
    };
  }
  return sizeProblem(tensor, layout);
}
