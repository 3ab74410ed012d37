import { hasFigures } from '../../../core/protocol/challenge-text';
import { isFailure, type Row } from '../../../core/protocol/result';
import { ownTask } from '../own-task';
import { laneOf, type Lane } from '../results/error-scale';

const ROWS_IN_A_TASK = 5000;

/** The table shows one arm at a time, or the rivals, or the refusals. */
export function pageOf(row?: Row): string {
  const kind = row?.challenge?.kind ?? 'stages';
  return row?.arm === undefined ? kind : `${kind} ${row.arm}`;
}

const nameLength = ({ stage, tensor }: Row): number =>
  tensor.length + (stage === tensor ? 0 : (stage?.length ?? 0));

/** Rows are given by their indices. */
export class Page {
  readonly indices: number[] = [];
  readonly steps = new Map<number, number[]>();
  /** The first row of each name that has figures. Its place here is the name's rank. */
  readonly named: number[] = [];
  readonly ranks = new Map<string, number>();
  /** Of the errors and limits that are above 0 and finite. */
  least = Infinity;
  most = 0;
  /** Those that the other rows need. */
  readonly lanes = new Set<Lane>();
  longestName?: Row;
}

/** What the table and its chart need to know of all rows, so that neither has to go through them. */
export class RowIndex {
  readonly pages = new Map<string, Page>();
  readonly failures: number[] = [];
  hasOrigins = false;
  /** By row: the rank of its name in its page, the same in every step. Negative without figures. */
  readonly ranks: Int32Array;
  /** By row: its relative L1, with infinity for a NaN. NaN where nothing was compared. */
  readonly errors: Float64Array;
  readonly fails: Uint8Array;
  #done = 0;

  constructor(readonly rows: readonly Row[]) {
    this.ranks = new Int32Array(rows.length).fill(-1);
    this.errors = new Float64Array(rows.length);
    this.fails = new Uint8Array(rows.length);
  }

  /** Takes in up to this many more rows, and tells whether any are left. */
  advance(count: number): boolean {
    const end = Math.min(this.#done + count, this.rows.length);
    for (; this.#done < end; this.#done++) this.#add(this.#done);
    return end < this.rows.length;
  }

  #add(index: number): void {
    const row = this.rows[index];
    const page = this.pages.get(pageOf(row)) ?? new Page();
    if (page.indices.push(index) === 1) this.pages.set(pageOf(row), page);
    if (page.steps.get(row.step)?.push(index) === undefined) page.steps.set(row.step, [index]);
    if (!page.longestName || nameLength(row) > nameLength(page.longestName)) page.longestName = row;
    this.hasOrigins ||= row.origin !== null;
    this.fails[index] = Number(isFailure(row));
    if (isFailure(row)) this.failures.push(index);
    if (!hasFigures(row)) return;

    const name = JSON.stringify([row.stage, row.tensor]);
    this.ranks[index] = page.ranks.get(name) ?? page.named.push(index) - 1;
    page.ranks.set(name, this.ranks[index]);
    const error = typeof row.relL1 === 'number' ? row.relL1 : Infinity;
    this.errors[index] = row.count === 0 ? NaN : error;
    const lane = laneOf(row);
    if (lane && (row.count > 0 || lane === 'unmeasured')) page.lanes.add(lane);
    for (const value of [error, row.limit.relL1]) {
      if (!value || value === Infinity) continue;
      page.least = Math.min(page.least, value);
      page.most = Math.max(page.most, value);
    }
  }
}

const indices = new WeakMap<readonly Row[], RowIndex>();

function startIndex(rows: readonly Row[]): RowIndex {
  const index = indices.get(rows) ?? new RowIndex(rows);
  indices.set(rows, index);
  return index;
}

/** For rows that are about to be shown: does the work of `indexOf` in short tasks. */
export async function prepareIndex(rows: readonly Row[]): Promise<void> {
  while (startIndex(rows).advance(ROWS_IN_A_TASK)) await ownTask();
}

export function indexOf(rows: readonly Row[]): RowIndex {
  const index = startIndex(rows);
  index.advance(Infinity);
  return index;
}
