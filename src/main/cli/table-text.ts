export interface Column<Item> {
  title: string;
  /** A column whose cells are all empty is left out. */
  cell(item: Item): string;
  alignRight?: boolean;
  /** Applied after padding, since colour codes have no width. */
  paint?(text: string, item: Item): string;
}

/** Plain aligned columns, which stay quick at many thousands of rows and are easy to grep. */
export function tableText<Item>(columns: Column<Item>[], items: readonly Item[]): string {
  const shown = columns
    .map((column) => ({ column, cells: items.map((item) => column.cell(item)) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ''));
  const padded = shown.map(({ column, cells }) => {
    const width = cells.reduce((most, { length }) => Math.max(most, length), column.title.length);
    const pad = (text: string) => (column.alignRight ? text.padStart(width) : text.padEnd(width));
    const painted = cells.map((cell, row) => column.paint?.(pad(cell), items[row]) ?? pad(cell));
    return [pad(column.title), ...painted];
  });
  return Array.from({ length: items.length + 1 }, (_, row) =>
    padded
      .map((cells) => cells[row])
      .join('  ')
      .trimEnd(),
  ).join('\n');
}
