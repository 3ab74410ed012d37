import type { Blueprint } from './blueprint';
import type { Check } from './checks';
import { moments, type StageRun } from './stage';
import { overlap } from './tensor-table';

/**
 * Whether a row of the unchanged case has no meaning for a fused kernel, which need not store what
 * only passed between its stages. Every other row stays, so that a forgotten output fails.
 */
export function isFusedAway(stage: StageRun, check: Check, original: Blueprint): boolean {
  const { fusedThrough, index, table, place } = stage;
  if (fusedThrough === undefined) return false;
  const { table: unfused } = check.stage;
  const laterBindings = original.stages
    .filter(
      (other) => other.table === unfused && other.index > index && other.index <= fusedThrough,
    )
    .flatMap(({ launch }) => launch?.dispatches ?? [])
    .flatMap(({ bindings }) => bindings);
  if (check.test.kind === 'guard') return !stage.launch;
  const names = check.target
    ? [check.target.slot.name]
    : check.watched.map(({ value }) => value.name);
  return names.some((name) => {
    const slot = unfused.slot(name, place);
    const isStored = table.buffer(slot.buffer, moments(stage).end).fromGpu;
    return laterBindings.some(
      ({ tensor, reads, writes }) =>
        tensor !== undefined &&
        overlap(slot, unfused.slot(tensor, place)) &&
        (writes || (reads && !isStored)),
    );
  });
}
