import { DTYPES } from '../dtypes';
import type { DumpType } from './dumps';
import { wordsOf } from './standing';

/** A bound tensor whose type is known. */
export interface Operand extends DumpType {
  variable: string;
  tensor: string;
  /** It comes from a headerless file, whose shape says nothing. */
  isFlat: boolean;
}

export interface Operands {
  inputs: Operand[];
  outputs: Operand[];
}

export interface Guess<Value> {
  value: Value;
  reason: string;
}

/** Axes in names count from the fastest, and one past the last has size 1. */
const sizeOf = ({ tensor, shape }: Operand, axis: number): string | number =>
  axis < shape.length ? `${tensor}.shape[${-1 - axis}]` : 1;

function strideOf({ tensor, shape, dtype }: Operand, axis: number): string | number {
  if (axis === 0) return 1;
  const elements = axis < shape.length ? `${tensor}.stride[${-1 - axis}]` : `${tensor}.size`;
  const { blockElements } = DTYPES[dtype];
  return blockElements > 1 ? `${elements} / ${blockElements}` : elements;
}

export const rowsOf = ({ tensor, shape }: Operand): string | number => {
  if (shape.length < 2) return 1;
  return shape.length === 2 ? `${tensor}.shape[0]` : `${tensor}.size / ${tensor}.shape[-1]`;
};

/** Takes the name of a tensor out of a field's name, as in `stride_dst1` or `src_rows`. */
function splitOperand(field: string, all: Operand[]): { operand?: Operand; rest: string } {
  const name = wordsOf(field).join('_');
  for (const operand of all.toSorted((a, b) => b.variable.length - a.variable.length)) {
    const pattern = new RegExp(`(^|_)${wordsOf(operand.variable).join('_')}(?![a-z])`);
    if (pattern.test(name)) return { operand, rest: name.replace(pattern, '').replaceAll('_', '') };
  }
  return { rest: name.replaceAll('_', '') };
}

function matrixSize(name: string, [left, right]: Operand[], output?: Operand): string | undefined {
  if (!output || left.shape.length !== 2 || !(right as Operand | undefined)) return undefined;
  if (name === 'm') return `${left.tensor}.shape[0]`;
  return name === 'k'
    ? `${left.tensor}.shape[1]`
    : `${output.tensor}.size / ${left.tensor}.shape[0]`;
}

/** What an integer field most likely holds, by the conventions of its name. */
export function guessField(
  field: string,
  siblings: string[],
  { inputs, outputs }: Operands,
): Guess<string | number> | undefined {
  const words = wordsOf(field);
  if (words.includes('offset')) return { value: 0, reason: 'each tensor has a buffer of its own' };
  if (/^_*pad(ding)?_*\d*$/i.test(field)) return { value: 0, reason: 'padding' };
  const aliases = (names: string[], operands: Operand[]): Operand[] =>
    operands.slice(0, 1).flatMap((first) => names.map((variable) => ({ ...first, variable })));
  const { operand, rest } = splitOperand(field, [
    ...inputs,
    ...outputs,
    ...aliases(['src', 'in', 'input'], inputs),
    ...aliases(['dst', 'out', 'output'], outputs),
  ]);
  const [input, output] = [operand ?? inputs.at(0) ?? outputs.at(0), operand ?? outputs.at(0)];
  if (!input) return undefined;
  const guess = (value: string | number | undefined, reason = 'by its name') =>
    value === undefined ? undefined : { value, reason };

  const [, kind, index, axis] = /^(ne|stride)(\d?)([0-3])$/.exec(rest) ?? [];
  const shaped = (each?: Operand): Operand | undefined => (each?.isFlat ? undefined : each);
  const indexed = shaped(index ? inputs.at(Number(index)) : input);
  if (kind === 'ne') return guess(indexed && sizeOf(indexed, Number(axis)));
  if (kind) return guess(indexed && strideOf(indexed, Number(axis)), 'the dump is contiguous');

  const isProduct = ['m', 'k'].every((name) =>
    siblings.some((each) => each.toLowerCase() === name),
  );
  if (isProduct && /^[mnk]$/i.test(field))
    return guess(
      matrixSize(field.toLowerCase(), [input, ...inputs.slice(1)], output),
      'as in a matrix product',
    );
  if (/^(n|num)?(rows|height)$/.test(rest)) return guess(shaped(input) && rowsOf(input));
  if (/^(n|num)?(cols|columns|width|dim)$/.test(rest))
    return guess(shaped(input) && sizeOf(input, 0));
  const isCount = /^(n|ne|count|size|len|length|total|numel|(n|num)?(elements|elems))$/.test(rest);
  return isCount && !(operand && rest === '')
    ? guess(`${(output ?? input).tensor}.size`)
    : undefined;
}
