import { InputError } from '../../errors';
import { checkLimit } from '../checks';
import { splitCells, type Line, type Separator } from './dialect';

const MAX_LINES = 2 ** 23;

export const EMPTY_CELL = {
  problem: 'the cell is empty',
  remedy: 'Write nan for a missing value.',
};

interface SortedLines {
  filled: Line[];
  /** Lines that are blank, or hold nothing but separators and quotes. */
  empty: Line[];
  /** The last one above the first value. NumPy writes column names there. */
  comment?: Line;
}

export function sortLines(file: string, text: string): SortedLines {
  const lines: SortedLines = { filled: [], empty: [] };
  let number = 0;
  // Python's csv module ends a line with \r\r\n on Windows, unless the file has newline=''.
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r{0,2}\n|\r|$)/g)) {
    checkLimit({ name: file }, 'lines', number++, MAX_LINES);
    const content = line.includes('#')
      ? line.replace(/(^|\s)#(?![A-Z/0]+[!?]?(\s|[,;]|$)).*/, '')
      : line;
    if (/[^\s,;"]/.test(content)) lines.filled.push({ number, text: content });
    else if (content === line) lines.empty.push({ number, text: line });
    else if (lines.filled.length === 0) lines.comment = { number, text: line.replace(/.*?#/, '') };
  }
  return lines;
}

/** Refuses a row whose values are all missing, since the rows after it would move up. */
export function checkEmptyRows(
  file: string,
  empty: Line[],
  rows: Line[],
  heading: Line | undefined,
  separator: Separator,
): string[] {
  const last = rows[rows.length - 1].number;
  const below = empty.filter(({ number }) => number > (heading?.number ?? 0));
  const hasCells = ({ text }: Line): boolean =>
    /\S/.test(text) || (separator === '\t' && text.includes('\t'));
  // A spreadsheet writes the empty cell of a single column as a blank line.
  const isColumn = /\.[ct]sv$/i.test(file) && splitCells(rows[0].text, separator).length === 1;
  const top = heading && !/\s/.test(heading.text.trim()) ? heading.number : rows[0].number;
  const missing = below.find((line) =>
    line.number > last
      ? line.text.trim() === '""'
      : hasCells(line) || (isColumn && line.number > top),
  );
  if (missing) throw new InputError({ file, line: missing.number, ...EMPTY_CELL });
  return below.some(hasCells) ? [`The empty rows after line ${last} are left out.`] : [];
}
