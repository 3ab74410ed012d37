import type { Result } from '../protocol/result';

/** Where rows are in the order of their names, the first that fails need not hold the fault. */
export function orderRemark({ order, rows }: Result): string | undefined {
  if (order !== 'natural' || rows.filter(({ verdict }) => verdict === 'fail').length < 2)
    return undefined;
  return '"First" is by name, not by run order, which neither side records.';
}
