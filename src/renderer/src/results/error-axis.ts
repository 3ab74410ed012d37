import { hasFigures } from '../../../core/protocol/challenge-text';
import { isFailure, type Row } from '../../../core/protocol/result';

const MAX_PLACES = 400;

export interface ErrorAxis {
  /** The first row of each place. */
  firstRows: number[];
  /** By row. Negative for one that is not charted. */
  places: Int32Array;
  /** Of the errors and limits that are above 0 and finite. Both are 1 where there is none. */
  least: number;
  most: number;
}

export const errorOf = ({ relL1 }: Row): number => (typeof relL1 === 'number' ? relL1 : Infinity);

/** Numbers the names as they first occur, so that a stage has the same rank in every step. */
function rankByName(): (row: Row) => number {
  const stages = new Map<string | null, Map<string, number>>();
  let count = 0;
  return ({ stage, tensor }) => {
    const ranks = stages.get(stage) ?? new Map<string, number>();
    if (!ranks.has(tensor)) stages.set(stage, ranks.set(tensor, count++));
    return ranks.get(tensor) ?? 0;
  };
}

/** Gives these rows their places on the x axis. Where they outnumber places, neighbours share one. */
export function errorAxis(rows: readonly Row[], indices: number[], hasSteps: boolean): ErrorAxis {
  const rankOf = hasSteps ? rankByName() : undefined;
  const places = new Int32Array(rows.length).fill(-1);
  const firstRows: number[] = [];
  let least = Infinity;
  let most = 0;
  const include = (value: number | null): void => {
    if (!value || value === Infinity) return;
    least = Math.min(least, value);
    most = Math.max(most, value);
  };
  for (const index of indices) {
    const row = rows[index];
    if (!hasFigures(row)) continue;
    places[index] = rankOf?.(row) ?? firstRows.length;
    firstRows[places[index]] ??= index;
    include(errorOf(row));
    include(row.limit.relL1);
  }
  const perPlace = Math.ceil(firstRows.length / MAX_PLACES) || 1;
  for (const index of indices) places[index] = Math.floor(places[index] / perPlace);
  return {
    firstRows: firstRows.filter((_, rank) => rank % perPlace === 0),
    places,
    ...(most > 0 ? { least, most } : { least: 1, most: 1 }),
  };
}

/** A shared place shows its worst row, a failure before any pass, so that none is hidden. */
export function worstByPlace(rows: readonly Row[], indices: number[], axis: ErrorAxis): number[] {
  const worst: number[] = [];
  for (const index of indices) {
    const place = axis.places[index];
    const row = rows[index];
    if (place < 0 || row.count === 0) continue;
    const held = rows[worst[place] ?? index];
    const lead = Number(isFailure(row)) - Number(isFailure(held)) || errorOf(row) - errorOf(held);
    if (!(lead < 0)) worst[place] = index;
  }
  return Object.values(worst);
}
