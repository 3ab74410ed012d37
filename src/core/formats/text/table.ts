import { InputError } from '../../errors';
import { checkLimit } from '../checks';
import { NoNumbersError, type Listing } from '../reader';
import {
  ambiguous,
  findDecimalMark,
  findSeparator,
  splitCells,
  type Line,
  type Separator,
} from './dialect';
import { notANumber, NumberList, parseNumber } from './numbers';

const MAX_LINES = 2 ** 23;
/** With fewer decimals than this, rounding alone can fail the default limits of f32. */
const ENOUGH_DECIMALS = 6;

/** Leaves out comments, and lines that hold nothing but separators. */
function contentLines(file: string, text: string): Line[] {
  const lines: Line[] = [];
  let number = 0;
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    checkLimit({ name: file }, 'lines', number++, MAX_LINES);
    const content = line.includes('#')
      ? line.replace(/(^|\s)#(?![A-Z/0]+[!?]?(\s|[,;]|$)).*/, '')
      : line;
    if (/[^\s,;"]/.test(content)) lines.push({ number, text: content });
  }
  return lines;
}

const wordsOf = ({ text }: Line): string[] =>
  text
    .slice(0, 1000)
    .replaceAll('\u2212', '-')
    .split(/[\s,;|"]+/)
    .filter(Boolean);

const isNumber = (word: string): boolean => parseNumber(word) !== undefined;

/** A title or column names. A line of mostly numbers is data, so a slip in it is an error. */
function isHeading(line: Line): boolean {
  const words = wordsOf(line);
  const isNumberLike = (word: string): boolean =>
    isNumber(word) || /^[-+.\d]*\d[-+.\d]*$/.test(word);
  const numbers = words.filter(isNumberLike).length;
  // pandas names its columns 0, 1, 2 and leaves the cell above the index empty.
  if (/^[,;\t]0[,;\t]?/.test(line.text) && words.every((word, at) => word === `${at}`)) {
    return /^[,;]/.test(line.text) || words.length > 1;
  }
  return (
    numbers === 0 ||
    (/^\W*\p{L}/u.test(words[0]) && !isNumber(words[0]) && 2 * numbers <= words.length)
  );
}

function roundingNote(decimals: number | undefined): string[] {
  if (decimals === undefined || decimals < 2 || decimals >= ENOUGH_DECIMALS) return [];
  const step = `5e-${decimals + 1}`;
  return [
    `Every value has ${decimals} decimals, so rounding may add ${step}. Allow for it with --atol ${step}.`,
  ];
}

/** CSV, TSV or columns between spaces. One row or one column gives one axis, as in `loadtxt`. */
export function listTable(file: string, text: string): Listing {
  const lines = contentLines(file, text);
  const declared = /^"?sep=([,;\t| ])"?/.exec(lines[0]?.text ?? '')?.[1] as Separator | undefined;
  const start = lines.findIndex((line) => !isHeading(line));
  if (start < 0) throw new NoNumbersError(file);
  const rows = lines.slice(start);
  const heading = start > (declared ? 1 : 0) ? lines[start - 1] : undefined;
  const separator = declared ?? findSeparator(file, rows, heading);
  const normalise = findDecimalMark(file, rows, separator, declared !== undefined);
  const hasIndex = heading !== undefined && splitCells(heading.text, separator)[0] === '';
  const numbers = new NumberList();
  let columns: number | undefined;
  let decimals: number | undefined;
  for (const row of rows) {
    const where = { file, line: row.number };
    const cells = splitCells(row.text, separator).slice(Number(hasIndex));
    for (const [at, written] of cells.entries()) {
      const cell = normalise(written);
      if (separator === ',' && !declared && at > 0 && /^0\d+$/.test(cell)) {
        throw ambiguous(file, row, `${cells[at - 1]},${cell}`, 'a separator');
      }
      if (!numbers.add(cell)) {
        const cause =
          cell === ''
            ? { problem: 'the cell is empty', remedy: 'Write nan for a missing value.' }
            : notANumber(written);
        throw new InputError({ ...where, place: `column ${at + 1 + Number(hasIndex)}`, ...cause });
      }
      if (decimals === 0) continue;
      const own = /^[-+]?\d*\.(\d+)$/.exec(cell)?.[1].length ?? 0;
      decimals = (decimals ?? own) === own ? own : 0;
    }
    if ((columns ??= cells.length) !== cells.length) {
      const expected = `${columns} values as in line ${rows[0].number}`;
      throw new InputError({ ...where, expected, found: `${cells.length}` });
    }
  }
  const shape = rows.length === 1 || columns === 1 ? [numbers.length] : [rows.length, columns ?? 0];
  const notes = [
    ...(heading ? [`The text above line ${rows[0].number} is taken as a heading.`] : []),
    ...(hasIndex ? ['The first column has no name, so it is taken as an index.'] : []),
    ...roundingNote(decimals),
  ];
  return { format: 'table', entries: [numbers.toTensor('', shape)], notes };
}
