import type { Finding } from '../protocol/result';
import type { Blueprint } from './blueprint';
import { valuesOf } from './checks';
import { schedule } from './schedule';
import type { StageRun } from './stage';

const kernelsOf = ({ launch }: StageRun): string =>
  JSON.stringify(
    launch?.dispatches.map(({ kernel, workgroups }) => [
      kernel.textKey,
      kernel.entry,
      kernel.constants,
      workgroups,
    ]),
  );

/** The stages whose kernels have no part in any row that decides, at any step and in any arm. */
function uncheckedStages({ stages, checks }: Blueprint): StageRun[] {
  const deciding = checks.filter(({ info }) => !info);
  const { waves } = schedule(deciding.flatMap(valuesOf), ({ fromGpu }) => !fromGpu);
  const reached = new Set(waves.flatMap(({ launches }) => launches.map(({ key }) => key)));
  const checked = new Set([
    ...stages.filter(({ launch }) => launch && reached.has(launch.key)).map(({ index }) => index),
    // A row may be there to show that a stage leaves something alone.
    ...deciding.map(({ stage }) => stage.index),
  ]);
  return deciding.length > 0
    ? stages.filter(({ launch, index }) => launch && !checked.has(index))
    : [];
}

/** A note for each such stage. Where a variant has changed its kernel, a pass would vouch for that change. */
export function uncheckedFindings(blueprint: Blueprint, original: Blueprint): Finding[] {
  const unchecked = uncheckedStages(blueprint);
  const known = new Set(unchecked.length > 0 ? original.stages.map(kernelsOf) : []);
  const byStage = new Map<number, Finding>();
  for (const stage of unchecked) {
    const { index, spec, place } = stage;
    const isChanged = !known.has(kernelsOf(stage));
    if (byStage.has(index) && !isChanged) continue;
    const message = `No row checks what stage "${spec.name}" stores${isChanged ? ', so any change to its kernel would pass' : ''}.`;
    byStage.set(index, {
      kind: isChanged ? 'vacuous' : 'note',
      message,
      stage: spec.name,
      ...place.location(),
    });
  }
  return [...byStage.values()];
}
