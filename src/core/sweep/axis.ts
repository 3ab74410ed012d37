import { InputError } from '../errors';
import type { Setting } from '../protocol/run';

const MAX_LISTED_VALUES = 100_000;

/** The values of one param, smallest first. A range is never written out, so it may be long. */
export interface Axis {
  name: string;
  count: number;
  at(index: number): Setting;
  /** The indices of the values next to a size on each side, or of the size itself. */
  around(size: number): number[];
}

const RANGE = /^(-?\d+)\s*\.\.\s*(-?\d+)(?:\s*:\s*(\d+))?$/;
const WORD = /^[a-z_][\w<> ]*$/i;

function refusal(name: string, found: string, problem?: string): InputError {
  const expected = problem ? undefined : 'a value, FIRST..LAST or FIRST..LAST:STEP';
  return new InputError({ place: `The range of ${name}`, problem, expected, found: `"${found}"` });
}

function rangeAxis(name: string, text: string): Axis | undefined {
  const parts = RANGE.exec(text);
  if (!parts) return undefined;
  const [first, last, step] = [parts[1], parts[2], parts.at(3) ?? 1].map(Number);
  if (![first, last, last - first].every(Number.isSafeInteger))
    throw refusal(name, text, 'its ends are too large');
  if (last < first || step < 1) throw refusal(name, text, 'it must count upwards');
  const count = Math.floor((last - first) / step) + 1;
  const around = (size: number): number[] =>
    size < first || size > last
      ? []
      : [Math.floor((size - first) / step), Math.min(Math.ceil((size - first) / step), count - 1)];
  return { name, count, at: (index) => first + index * step, around };
}

function valuesOf(name: string, text: string): Setting[] {
  const range = rangeAxis(name, text);
  if (range && range.count > MAX_LISTED_VALUES)
    throw refusal(name, text, `a range in a list may have at most ${MAX_LISTED_VALUES} values`);
  if (range) return Array.from({ length: range.count }, (_, index) => range.at(index));
  if (text !== '' && Number.isFinite(Number(text))) return [Number(text)];
  if (WORD.test(text)) return [text];
  throw refusal(name, text);
}

/** Reads `1..300`, `32..1024:32`, or a list of ranges, numbers and words. */
export function readAxis(name: string, text: string): Axis {
  const range = rangeAxis(name, text.trim());
  if (range) return range;
  const listed = [...new Set(text.split(',').flatMap((part) => valuesOf(name, part.trim())))];
  const numbers = listed.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  const values = numbers.length === listed.length ? numbers : listed;
  return {
    name,
    count: values.length,
    at: (index) => values[index],
    around: (size) => [values.indexOf(size)].filter((index) => index >= 0),
  };
}

/** A combination, as an index into each axis. */
export type Position = readonly number[];

export const paramsAt = (axes: readonly Axis[], position: Position): Record<string, Setting> =>
  Object.fromEntries(axes.map((axis, at) => [axis.name, axis.at(position[at])]));

/** By the volume below each, so that no order of the axes is favoured. */
export function smallerFirst(a: Position, b: Position): number {
  const volume = (position: Position): number => position.reduce((all, at) => all * (at + 1), 1);
  const differing = a.findIndex((index, axis) => index !== b[axis]);
  return differing < 0 ? 0 : volume(a) - volume(b) || a[differing] - b[differing];
}
