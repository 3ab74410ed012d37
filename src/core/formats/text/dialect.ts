import { InputError } from '../../errors';

export interface Line {
  /** Counts from 1. */
  number: number;
  text: string;
}

/** A space stands for any run of white space. */
export type Separator = ',' | ';' | '\t' | '|' | ' ';

export function splitCells(text: string, separator: Separator): string[] {
  const splitter = separator === ' ' ? /\s+/ : separator;
  // A comma between quotes belongs to its cell, so it is set aside during the split.
  const hasQuotes = text.includes('"');
  const guarded = hasQuotes
    ? text.replace(/"([^"]*)"/g, (_, cell: string) => cell.replaceAll(',', '\0'))
    : text;
  const cells = (separator === ' ' ? guarded.trim() : guarded)
    .split(splitter)
    .map((cell) =>
      (hasQuotes ? cell.replaceAll('\0', ',') : cell).trim().replaceAll('\u2212', '-'),
    );
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

const COMMA_NUMBER = /^[-+\u2212]?(\d+(,\d+)?(e[-+]?\d+)?|nan|inf)$/i;

export function ambiguous(file: string, { number }: Line, cell: string, doubt: string): InputError {
  return new InputError({
    file,
    line: number,
    problem: `"${cell.slice(0, 40)}" is ambiguous: is the comma ${doubt} or a decimal mark?`,
    remedy: 'Write decimal points, or name the separator in a first line such as sep=, or sep=;',
  });
}

/** `rows` are the lines that start with a number, and `heading` is the line above the first. */
export function findSeparator(file: string, rows: Line[], heading: Line | undefined): Separator {
  const bare = rows.map(({ text }) => text.replace(/"[^"]*"/g, '""').trim());
  const has = (mark: string): boolean => bare.some((text) => text.includes(mark));
  if (has(';')) return ';';
  if (has('|')) return '|';
  const words = (text: string): string[] => text.split(/\s+/);
  const commaAt = bare.findIndex((text) => text.includes(','));
  if (commaAt < 0) return has('\t') && !has(' ') ? '\t' : ' ';
  if (has('\t') && !bare.some((text) => /,\s*\t|\t\s*,/.test(text))) return '\t';
  if (!bare.every((text) => words(text).every((word) => COMMA_NUMBER.test(word)))) return ',';
  if (bare.some((text) => words(text).length > 1)) return ' ';
  if (heading && /^[^,]*,\S[^,]*$/.test(heading.text)) return ',';
  throw ambiguous(file, rows[commaAt], bare[commaAt], 'a separator');
}

const GROUPED_BY_COMMAS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const GROUPED_BY_POINTS = /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/;

/** Returns what rewrites a cell with a decimal point and no grouping. All cells must agree. */
export function findDecimalMark(
  file: string,
  rows: Line[],
  separator: Separator,
  isDeclared: boolean,
): (cell: string) => string {
  let doubtful: InputError | undefined;
  let mark: string | undefined;
  let hasPlainPoint = false;
  const mayHoldComma = ({ text }: Line): boolean => text.includes(separator === ',' ? '"' : ',');
  if (!rows.some(mayHoldComma)) return (cell) => cell;
  let groupsWithPoints = false;
  for (const row of rows) {
    for (const cell of splitCells(row.text, separator)) {
      if (!cell.includes(',')) hasPlainPoint ||= cell.includes('.');
      else if (!GROUPED_BY_COMMAS.test(cell)) {
        mark ??= ',';
        groupsWithPoints ||= cell.includes('.');
      } else if (/\.|,.*,/.test(cell)) mark ??= '.';
      else doubtful ??= ambiguous(file, row, cell, 'a thousands separator');
    }
  }
  mark ??= isDeclared && separator === ';' && !hasPlainPoint ? ',' : undefined;
  if (doubtful && !mark) throw doubtful;
  if (mark !== ',')
    return (cell) => (GROUPED_BY_COMMAS.test(cell) ? cell.replaceAll(',', '') : cell);
  return (cell) => {
    if (!cell.includes('.')) return cell.replace(',', '.');
    if (groupsWithPoints && GROUPED_BY_POINTS.test(cell))
      return cell.replaceAll('.', '').replace(',', '.');
    throw new InputError({
      file,
      problem: `"${cell.slice(0, 40)}" is ambiguous: other values have a comma as their decimal mark`,
      remedy: 'Write decimal points throughout.',
    });
  };
}
