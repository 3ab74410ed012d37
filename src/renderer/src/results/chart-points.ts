import type { RowIndex } from '../stores/row-index';

const MAX_PLACES = 400;

/** Where names outnumber the places on the x axis, neighbours share one. */
export const namesPerPlace = (names: number): number => Math.ceil(names / MAX_PLACES) || 1;

/** A shared place shows its worst row, a failure before any pass, so that none is hidden. */
export function worstByPlace(
  { ranks, errors, fails }: RowIndex,
  indices: number[],
  perPlace: number,
): number[] {
  const worst: number[] = [];
  for (const index of indices) {
    if (ranks[index] < 0 || Number.isNaN(errors[index])) continue;
    const place = Math.floor(ranks[index] / perPlace);
    const held = worst[place] ?? index;
    const lead = fails[index] - fails[held] || errors[index] - errors[held];
    if (!(lead < 0)) worst[place] = index;
  }
  return Object.values(worst);
}
