import { DTYPES } from '../../dtypes';
import { InputError } from '../../errors';
import { byteLength, describeType } from '../../tensor/tensor';
import type { Scope } from '../expression';
import type { Compute, TensorType, Value } from '../graph';
import type { Loaded } from '../load';
import type { Place } from '../place';
import type { SourceFields } from '../schema/tensor';

const MAX_TENSOR_BYTES = 2 ** 31;

export interface SourceContext {
  loaded: Loaded;
  scope: Scope;
  /** The contents that a tensor's name stands for here. */
  tensor(name: string): Value | undefined;
  /** Set for a reference: the tensor that it is compared with, which gives it a default shape. */
  target?: TensorType;
  /** What a module function gets where it lists no inputs. */
  defaultInputs?: readonly string[];
}

/** One source of contents in the case, and where it stands. */
export interface SourceSite extends SourceContext {
  name: string;
  fields: SourceFields;
  place: Place;
}

export function checkType(type: TensorType, place: Place): TensorType {
  const { blockElements } = DTYPES[type.dtype];
  if ((type.shape.at(-1) ?? 1) % blockElements !== 0) {
    throw place.error({
      expected: `a last axis of whole ${blockElements}-element blocks`,
      found: describeType(type),
    });
  }
  if (byteLength(type) <= MAX_TENSOR_BYTES) return type;
  throw place.error({
    expected: `at most ${MAX_TENSOR_BYTES} bytes, the limit for a tensor that is held in memory`,
    found: `${byteLength(type)} bytes for ${describeType(type)}`,
  });
}

/** The type of contents that are made, and not read from somewhere. */
export function declaredType(
  { name, fields, place, scope, target }: SourceSite,
  inferredShape = target?.shape,
): TensorType {
  const shape = fields.shape ? place.at('shape').integers(fields.shape, scope) : inferredShape;
  if (!shape) throw place.error({ problem: 'it needs a shape' });
  return checkType({ name, dtype: fields.dtype ?? target?.dtype ?? 'f32', shape }, place);
}

/** Gives an error of the computation the line of the case that asked for it. */
export const reportedAt =
  (place: Place, compute: Compute): Compute =>
  async (inputs, signal) => {
    try {
      return await compute(inputs, signal);
    } catch (error) {
      const isPlaceless =
        error instanceof InputError ? !error.findings[0].file : error instanceof RangeError;
      throw isPlaceless ? place.error({ problem: (error as Error).message }) : error;
    }
  };
