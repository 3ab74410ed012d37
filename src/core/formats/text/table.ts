import { InputError } from '../../errors';
import { namedQuantities, type Quantity } from '../columns';
import { NoNumbersError, type Listing } from '../reader';
import {
  ambiguous,
  findDecimalMark,
  findSeparator,
  splitCells,
  type Line,
  type Separator,
} from './dialect';
import { firstRow } from './heading';
import { checkEmptyRows, EMPTY_CELL, sortLines } from './lines';
import { notANumber, NumberList, parseNumber } from './numbers';

/** With fewer decimals than this, rounding alone can fail the default limits of f32. */
const ENOUGH_DECIMALS = 6;

const INDEX_NAME = /^(index|idx|i|row|unnamed: 0)$/i;

/** Whether the first column counts the rows, starting at `from`. */
const countsRows = (rows: Line[], separator: Separator, from: number): boolean =>
  rows.length > 1 &&
  rows.every(({ text }, at) => parseNumber(splitCells(text, separator)[0] ?? '') === from + at);

/** Tells the columns apart by their names, or else a count of the rows from the values. */
function quantitiesOf(names: string[], columns: number, isCounted: boolean): Quantity[] {
  const named = names.length === columns ? namedQuantities(names) : [];
  if (named.length > 1 || columns < 2 || !isCounted) return named;
  return namedQuantities(['index', ...Array<string>(columns - 1).fill('')]);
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
  const { filled: lines, empty, comment } = sortLines(file, text);
  const declared = /^"?sep=([,;\t| ])"?/.exec(lines[0]?.text ?? '')?.[1] as Separator | undefined;
  const start = firstRow(lines);
  if (start < 0) throw new NoNumbersError(file);
  const rows = lines.slice(start);
  const heading = start > (declared ? 1 : 0) ? lines[start - 1] : undefined;
  const separator = declared ?? findSeparator(file, rows, heading);
  const normalise = findDecimalMark(file, rows, separator, declared !== undefined);
  const emptyNotes = checkEmptyRows(file, empty, rows, heading, separator);
  const width = splitCells(rows[0].text, separator).length;
  const title = (heading ?? comment)?.text ?? '';
  const names = splitCells(title, title.includes(separator) ? separator : ' ');
  const isCountedFromZero = width > 1 && countsRows(rows, separator, 0);
  const isUnnamed = heading !== undefined && names[0] === '';
  const isNamedIndex = isCountedFromZero && names.length === width && INDEX_NAME.test(names[0]);
  const hasIndex = isUnnamed || isNamedIndex;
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
        const cause = cell === '' ? EMPTY_CELL : notANumber(written);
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
    ...(isNamedIndex ? [`The column "${names[0]}" only counts the rows, so it is left out.`] : []),
    ...emptyNotes,
    ...(isUnnamed ? ['The first column has no name, so it is taken as an index.'] : []),
    ...roundingNote(decimals),
  ];
  const isCounted =
    !hasIndex && rows.length > 2 && (isCountedFromZero || countsRows(rows, separator, 1));
  const quantities = quantitiesOf(names.slice(Number(hasIndex)), columns ?? 0, isCounted);
  const entry = { ...numbers.toEntry('', shape), ...(quantities.length > 1 && { quantities }) };
  return { format: 'table', entries: [entry], notes };
}
