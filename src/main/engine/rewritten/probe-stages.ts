import type { Blueprint } from '../../../core/case/blueprint';
import { elementBytes, type ElementBytes } from '../../../core/case/element';
import type { Binding, Launch } from '../../../core/case/graph';
import type { StageRun } from '../../../core/case/stage';
import { InputError } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import { countOf } from '../../../core/protocol/number-text';
import type { ProbeRequest } from '../../../core/protocol/probe';
import { byteLength } from '../../../core/tensor/tensor';

export const writerOf = (
  bindings: readonly Binding[],
  { buffer, from }: ElementBytes,
): Binding | undefined =>
  bindings.find(
    (binding) =>
      binding.writes &&
      binding.buffer === buffer &&
      binding.offset <= from &&
      from < binding.offset + binding.size,
  );

export const mayWrite = (launch: Launch | undefined, element: ElementBytes): boolean =>
  launch?.dispatches.some(({ bindings }) => writerOf(bindings, element)) ?? false;

/** The stages of one step and arm, up to the one that the request names. */
function stagesUpTo({ stages, steps }: Blueprint, request: ProbeRequest): StageRun[] {
  const arms = [...new Set(stages.flatMap(({ context }) => context.arm ?? []))];
  const { stage, step = 0, arm = arms.at(0) } = request;
  if (step >= steps)
    throw new InputError({
      problem: `There is no step ${step}`,
      remedy: `The case has ${countOf(steps, 'step')}, counted from 0.`,
    });
  if (arm !== undefined && !arms.includes(arm))
    throw new InputError({ problem: `There is no arm "${arm}"`, remedy: suggestName(arm, arms) });
  const runs = stages.filter(({ table, context }) => table.step === step && context.arm === arm);
  const names = runs.map(({ spec }) => spec.name);
  if (stage !== undefined && !names.includes(stage))
    throw new InputError({
      problem: `No stage "${stage}" runs at this step`,
      remedy: suggestName(stage, names),
    });
  return stage === undefined ? runs : runs.slice(0, names.indexOf(stage) + 1);
}

/** Whether the stage's `set` replaces what earlier stages left in the element. */
const sets = ({ spec, table, place }: StageRun, { buffer, from }: ElementBytes): boolean =>
  Object.keys(spec.set ?? {}).some((name) => {
    const slot = table.slot(name, place);
    const at = from - slot.byteOffset;
    return slot.buffer === buffer && at >= 0 && at < byteLength(slot);
  });

function launchesBehind(
  blueprint: Blueprint,
  runs: StageRun[],
  asked: NonNullable<ProbeRequest['element']>,
  isStageNamed: boolean,
): { launches: Launch[]; element: ElementBytes } {
  const checking = blueprint.checks.findLast(
    ({ stage, name }) => name === asked.tensor && runs.includes(stage),
  )?.stage;
  const last = runs[runs.length - 1];
  const element = elementBytes(blueprint, isStageNamed ? last : (checking ?? last), asked);
  // A row that is no tensor exists only at its stage, so later stores are not to its elements.
  const end = checking && !isStageNamed && !last.table.specs.has(asked.tensor) ? checking : last;
  const earlier = runs.slice(0, runs.indexOf(end) + 1);
  const setter = earlier.findLast((run) => sets(run, element));
  const launches = earlier
    .slice(setter ? earlier.indexOf(setter) : 0)
    .flatMap(({ launch }) => (launch && mayWrite(launch, element) ? [launch] : []))
    .reverse();
  if (launches.length > 0) return { launches, element };
  throw new InputError({
    problem: setter
      ? `No kernel stores to ${element.text} after stage "${setter.spec.name}" sets it`
      : `No kernel stores to ${element.text} up to this point of the step`,
  });
}

/** The launch that a request names or, latest first, all that could have left its element's value. */
export function candidateLaunches(
  blueprint: Blueprint,
  request: ProbeRequest,
): { launches: Launch[]; element?: ElementBytes } {
  const runs = stagesUpTo(blueprint, request);
  const isStageNamed = request.stage !== undefined;
  if (request.element && runs.length > 0)
    return launchesBehind(blueprint, runs, request.element, isStageNamed);
  const launches = (isStageNamed ? runs.slice(-1) : runs).flatMap(({ launch }) => launch ?? []);
  if (launches.length === 1) return { launches };
  throw new InputError(
    launches.length === 0
      ? { problem: 'There is no kernel to probe in this stage' }
      : {
          problem: 'The case has several stages',
          remedy: `Name one: ${launches.map(({ stage }) => stage).join(', ')}.`,
        },
  );
}
