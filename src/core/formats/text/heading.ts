import type { Line } from './dialect';
import { areSettings, carriesValues, isNumberLike, isValueLike } from './number-like';
import { parseNumber } from './numbers';

const wordsOf = ({ text }: Line): string[] =>
  text
    .slice(0, 1000)
    .normalize('NFKC')
    .replaceAll('\u2212', '-')
    .split(/[\s,;|"]+/)
    .filter(Boolean);

const cellsOf = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

const isNumber = (word: string): boolean => parseNumber(word) !== undefined;
const isInteger = (word: string): boolean => /^[-+]?\d+$/.test(word);

/** pandas names its columns 0, 1, 2, and writes every float with a point. */
function isCountedNames({ text }: Line, next: Line): boolean {
  if (!/^[,;\t]?0([,;\t]|$)/.test(text)) return false;
  const names = cellsOf(text);
  if (!names.every((name, at) => name === `${at}`)) return false;
  // The cell above its index is empty.
  if (!text.startsWith('0')) return /^[,;]/.test(text) || names.length > 1;
  const below = cellsOf(next.text);
  return names.length > 1 && below.length === names.length && !below.some(isInteger);
}

/** A title or column names. A line of mostly numbers is data, so a slip in it is an error. */
function isHeading(line: Line): boolean {
  const words = wordsOf(line);
  const isPlain = (word: string): boolean => isNumber(word) || /^[-+.\d]*\d[-+.\d]*$/.test(word);
  const numbers = words.filter(isPlain).length;
  return (
    numbers === 0 ||
    (/^\W*\p{L}/u.test(words[0]) && !isNumber(words[0]) && 2 * numbers <= words.length)
  );
}

/** A line that cannot be read, but is laid out like the row below it and seems to hold values. */
function isSpoiltRow(line: Line, below: Line): boolean {
  const [words, width] = [wordsOf(line), wordsOf(below).length];
  if (words.every(isNumberLike)) return true;
  const isFraction = (word: string): boolean => isNumberLike(word) && /\.\d/.test(word);
  return words.length === width && (words.every(isValueLike) || words.some(isFraction));
}

/** Where the values start, or -1 in a text of another kind. No line of `lines` is empty. */
export function firstRow(lines: Line[]): number {
  let start = lines.findIndex((line) => !isHeading(line));
  if (start < 0) {
    const valued = lines.filter(({ text }) => carriesValues(text));
    const isDump =
      2 * valued.length >= lines.length && !areSettings(valued.map(({ text }) => text));
    return isDump ? lines.indexOf(valued[0]) : -1;
  }
  if (start + 1 < lines.length && isCountedNames(lines[start], lines[start + 1])) return start + 1;
  while (start > 0 && isSpoiltRow(lines[start - 1], lines[start])) start--;
  return start;
}
