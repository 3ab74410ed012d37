import type { ScalarKind } from 'wesl/core';
import { poisonWords } from '../../compare/poison';
import { DTYPES, type Dtype } from '../../dtypes';
import { bytesOf } from '../../dtypes/typed-view';

function firstPoison(scalar: Dtype): number {
  const { blockBytes, decode } = DTYPES[scalar];
  const values = new Float64Array(1);
  decode(bytesOf(Uint32Array.of(poisonWords(scalar)[0])).subarray(0, blockBytes), values);
  return values[0];
}

/** What a kernel reads from an output in the probe's run. Not for a u32, whose poison is a plain 1. */
export const POISON_VALUES: Partial<Record<ScalarKind, number>> = {
  f32: firstPoison('f32'),
  f16: firstPoison('f16'),
  i32: firstPoison('i32'),
};
