import { DTYPES, type Dtype } from '../dtypes';
import { InputError } from '../errors';
import { suggestName } from '../nearest-name';
import { indexText } from '../protocol/number-text';
import { unravel } from '../compare/shapes';
import { contiguousStrides, elementCount } from '../tensor/tensor';
import type { Blueprint } from './blueprint';
import { regionShape, type Region } from './region';
import type { StageRun } from './stage';
import type { Slot } from './tensor-table';

/** The bytes of one element within a buffer: for a block type, those of its whole block. */
export interface ElementBytes {
  buffer: string;
  from: number;
  to: number;
  dtype: Dtype;
  /** As in `y[3, 5]`, by the tensor's own axes. */
  text: string;
}

/** A name is a row of the stage, which may look at a part of a tensor, or else a tensor. */
function targetOf(
  { checks }: Blueprint,
  stage: StageRun,
  name: string,
): { slot: Slot; region: Region } {
  const { table, place } = stage;
  const row = checks.find((check) => check.stage === stage && check.name === name);
  if (row?.target) return row.target;
  if (row?.test.kind === 'guard' || !table.specs.has(name)) {
    throw new InputError(
      row
        ? { problem: `The row "${name}" has no elements that a kernel wrote` }
        : {
            problem: `There is no tensor "${name}"`,
            remedy: suggestName(name, table.specs.keys()),
          },
    );
  }
  const slot = table.slot(name, place);
  return { slot, region: slot.shape.map((stop) => ({ start: 0, stop, step: 1 })) };
}

/** `index` has one entry for each axis, or is flat. */
export function elementBytes(
  blueprint: Blueprint,
  stage: StageRun,
  { tensor, index }: { tensor: string; index: readonly number[] },
): ElementBytes {
  const { slot, region } = targetOf(blueprint, stage, tensor);
  const shape = regionShape(region);
  const sizes = index.length === 1 ? [elementCount(shape)] : shape;
  const isInside = (at: number, axis: number): boolean =>
    Number.isInteger(at) && at >= 0 && at < sizes[axis];
  if (index.length !== sizes.length || !index.every(isInside)) {
    throw new InputError({
      problem: `There is no element ${tensor}${indexText(index)}`,
      remedy: `Its shape is [${shape.join(', ')}], counted from 0.`,
    });
  }
  const within = index.length === 1 ? unravel(index[0], shape) : index;
  let next = 0;
  const whole = region.map((part) =>
    typeof part === 'number' ? part : part.start + part.step * within[next++],
  );
  const strides = contiguousStrides(slot.shape);
  const flat = whole.reduce((sum, at, axis) => sum + at * strides[axis], 0);
  const { blockElements, blockBytes } = DTYPES[slot.dtype];
  const from = slot.byteOffset + Math.floor(flat / blockElements) * blockBytes;
  const { buffer, dtype, name } = slot;
  return { buffer, from, to: from + blockBytes, dtype, text: name + indexText(whole) };
}
