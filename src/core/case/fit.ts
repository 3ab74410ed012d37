import { DTYPES, type Dtype } from '../dtypes';
import type { InputProblem } from '../errors';
import { byteLength, describeType } from '../tensor/tensor';
import {
  hasPadding,
  leavesOf,
  minimumSize,
  roundUp,
  runtimeArray,
  scalarTypes,
  type MemberLayout,
  type TypeLayout,
} from '../wgsl/layout';
import type { TensorType } from './graph';

const innermost = (layout: TypeLayout): TypeLayout =>
  layout.kind === 'array' ? innermost(layout.element) : layout;

const PADDING_NAME = /^_|^(pad(ding)?|unused|reserved)_?\d*$/i;

/** The first field that would take the tensor's numbers for those of another type. */
function misreadField(dtype: Dtype, layout: TypeLayout): MemberLayout | undefined {
  const item = innermost(layout);
  if (item.kind !== 'struct') return undefined;
  const misreads = (leaf: TypeLayout): boolean => {
    if (leaf.kind !== 'scalar') return false;
    if (dtype === 'f32') return leaf.scalar !== 'f32' && !leaf.atomic;
    if (dtype === 'i32') return leaf.scalar === 'f32' || leaf.scalar === 'f16';
    // Words may hold halves in pairs.
    return (dtype === 'f16' || dtype === 'bf16') && leaf.scalar === 'f32';
  };
  return item.members
    .filter(({ name }) => !PADDING_NAME.test(name))
    .flatMap((member) =>
      innermost(member.type).kind === 'struct'
        ? (misreadField(dtype, member.type) ?? [])
        : leavesOf(member.type).some(misreads)
          ? member
          : [],
    )
    .at(0);
}

/** Types that WGSL lacks are bound as words, but a dump that would merely be misread is refused. */
function typeFits({ dtype }: TensorType, layout: TypeLayout): boolean {
  const scalars: string[] = scalarTypes(layout);
  const { kind, blockBytes } = DTYPES[dtype];
  const item = innermost(layout);
  const isWords = scalars.every((scalar) => scalar === 'u32' || scalar === 'i32');
  if (kind === 'block' || dtype === 'u8')
    return isWords || item.kind === 'struct' || (kind === 'block' && scalars.join() === 'f16');
  if (scalars.includes(dtype) || (dtype === 'u32' && scalars.length > 1)) return true;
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
  const field = misreadField(tensor.dtype, layout);
  if (field) {
    return {
      problem: `the field "${field.name}" of ${layout.text} is ${field.type.text}, and would misread the bits of ${found}`,
      remedy: `Give the struct by field under "bind", or bind the bits as they are through { view: ${tensor.name}, dtype: u8 }.`,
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
