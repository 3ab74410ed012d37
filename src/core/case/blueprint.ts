import type { Finding } from '../protocol/result';
import type { AdapterSetting } from '../protocol/run';
import { listsArm, planArms, variedParams } from './arms';
import { changedStages, changedTensors, changedTexts, type Change } from './change';
import { buildCheck, withEmptyGuards, type Check } from './checks';
import { checkExclusive } from './exclusive';
import { isFusedAway } from './fusion';
import { idleArmNotes } from './idle-arms';
import { Shaders } from './kernel';
import { OfferedNames } from './kernel-spec';
import type { Loaded } from './load';
import { Omissions } from './omissions';
import { Params } from './params';
import type { Place } from './place';
import { checkRequirements, withValues } from './requirements';
import type { ExpectationSpec } from './schema/stage';
import { runStage, type ArmContext, type StageDefinition, type StageRun } from './stage';
import { TensorTable } from './tensor-table';

const MAX_STAGE_RUNS = 100_000;

/** Everything that a run of a case would compute and check. Building it reads and launches nothing. */
export interface Blueprint {
  /** Of the first arm, like `tensors`. */
  params: Params;
  tensors: TensorTable;
  steps: number;
  /** By step, then stage, then arm, like `checks`. */
  stages: StageRun[];
  checks: Check[];
  /** The params under `each` that take several values here. */
  varied: readonly string[];
  /** The params that some arm reads. */
  paramsRead: ReadonlySet<string>;
  /** Notes on the stages, rows, rivals and refusals that were left out, and on arms that no row checks. */
  skipped: Finding[];
}

export interface BuildSettings {
  adapter: AdapterSetting;
  /** Applied to every arm, after the arm's own. */
  changes: readonly Change[];
  /** The case without a variant's changes. Its references stand, so that a fault cannot move both sides. */
  original?: Blueprint;
  /** Set for the case itself, to which alone its rivals and refusals belong. */
  hasChallenges?: boolean;
}

export const checkId = ({ stage, name }: Pick<Check, 'stage' | 'name'>): string =>
  JSON.stringify([stage.table.step, stage.index, stage.context.arm, name]);

class Arm {
  readonly params: Params;
  readonly stages;
  table: TensorTable;

  constructor(
    loaded: Loaded,
    changes: readonly Change[],
    readonly context: ArmContext,
  ) {
    const replaced = changes.map(({ value, place }) => ({
      value: value.params ?? {},
      place: place.at('params'),
    }));
    // Params read the shapes of step 0, whose table needs the params in turn.
    this.params = new Params(loaded, replaced, (name) => first.scope.tensor(name));
    const first = new TensorTable(loaded, changedTensors(loaded, changes), this.params, 0);
    this.table = first;
    this.stages = changedStages(loaded, changes);
    this.params.checkHeaders();
    checkRequirements(loaded.spec.require, loaded.root, this.params);
    // Whatever nothing uses must still be sound.
    this.params.all();
    for (const name of first.specs.keys()) first.slot(name, loaded.root);
    checkExclusive(first);
  }

  advance(): void {
    const { loaded, specs, step } = this.table;
    this.table = new TensorTable(loaded, specs, this.params, step + 1, this.table);
  }

  takesPart({ arms, when = true }: Pick<ExpectationSpec, 'arms' | 'when'>, place: Place): boolean {
    return (
      listsArm(this.table.loaded, arms, this.context.armName, place) &&
      Boolean(place.at('when').number(when, this.table.scope))
    );
  }

  /** For a stage that takes no part. One that belongs to other arms is not skipped. */
  skipNote({ spec: { name, arms, skipped }, place }: StageDefinition): Finding | undefined {
    if (skipped === undefined || !this.takesPart({ arms }, place)) return undefined;
    const message = `Stage "${name}" is skipped: ${withValues(skipped, this.table.scope)}.`;
    return { kind: 'note', message, stage: name, ...place.at('when').location() };
  }
}

function applies(arm: Arm, stage: StageRun, name: string, spec: ExpectationSpec): boolean {
  const other = spec.ref ?? spec.differs;
  const isOwnArm =
    typeof other === 'object' && other.arm !== undefined && other.arm === arm.context.armName;
  return !isOwnArm && arm.takesPart(spec, stage.place.at('expect', name));
}

export function buildBlueprint(
  loaded: Loaded,
  { adapter, changes, original, hasChallenges }: BuildSettings,
): Blueprint {
  const { spec, root } = loaded;
  const offered = new OfferedNames();
  const varied = original?.varied ?? variedParams(loaded, changes);
  let common: Shaders | undefined;
  /** Arms that edit no text read each shader once between them. */
  const shadersOf = (own: readonly Change[]): Shaders =>
    own.some(({ value }) => value.edit)
      ? new Shaders(changedTexts(loaded, [...own, ...changes]))
      : (common ??= new Shaders(changedTexts(loaded, changes)));
  const planned = planArms(loaded, varied);
  const groups = planned.map((plans) =>
    plans.map(
      ({ label: arm, name: armName, changes: own }) =>
        new Arm(loaded, [...own, ...changes], {
          arm,
          armName,
          adapter,
          offered,
          shaders: shadersOf(own),
        }),
    ),
  );
  const arms = groups.flat();
  const [{ params, table: tensors }] = arms;
  const steps = root.at('steps').integer(spec.steps ?? 1, params, 1);
  const runs = steps * Math.max(spec.stages.length, 1) * arms.length;
  if (runs > MAX_STAGE_RUNS) {
    throw root.at('steps').error({
      expected: `at most ${MAX_STAGE_RUNS} stages over all steps and arms`,
      found: String(runs),
    });
  }

  const originals = new Map(original?.checks.map((check) => [checkId(check), check]));
  const stages: StageRun[] = [];
  const checks: Check[] = [];
  const skipped = new Map<string, Finding>();
  const omissions = new Omissions(loaded, changes, tensors.scope);
  function addStage(index: number, group: readonly Arm[]): void {
    const earlierArms = new Map<string, TensorTable>();
    for (const arm of group) {
      const definition = arm.stages[index];
      if (arm.takesPart(definition.spec, definition.place)) {
        const stage = runStage(definition, arm.table, arm.context);
        stages.push(stage);
        const rows = Object.entries(stage.spec.expect ?? {}).filter((row) =>
          applies(arm, stage, ...row),
        );
        omissions.add(
          stage,
          rows.map(([name]) => name),
        );
        const own = rows.flatMap(([name, expectation]) => {
          const borrowed = originals.get(checkId({ stage, name }));
          if (original && borrowed && isFusedAway(stage, borrowed, original)) return [];
          return buildCheck(name, expectation, { stage, earlierArms }, borrowed);
        });
        checks.push(...withEmptyGuards(own));
      } else {
        const note = arm.skipNote(definition);
        if (note) skipped.set(note.message, note);
      }
      if (arm.context.armName !== undefined) earlierArms.set(arm.context.armName, arm.table);
    }
  }
  const tables: TensorTable[] = [];
  for (let step = 0; step < steps; step++) {
    if (step > 0) for (const arm of arms) arm.advance();
    for (const { table } of arms) tables.push(table);
    for (const index of spec.stages.keys()) for (const group of groups) addStage(index, group);
  }
  const labels = arms.flatMap(({ context }) => context.arm ?? []);
  const notes = [
    ...skipped.values(),
    ...omissions.notes(stages, checks, labels),
    ...(hasChallenges ? omissions.challengeNotes(stages, tables) : []),
  ];
  offered.check();
  const paramsRead = new Set(arms.flatMap((arm) => [...arm.params.read]));
  const built = { params, tensors, steps, stages, checks, varied, paramsRead, skipped: notes };
  if (!hasChallenges) return built;
  const isAsWritten =
    !loaded.hasOtherInputs &&
    changes.every(({ value }) => Object.keys(value.params ?? {}).length === 0);
  return {
    ...built,
    skipped: [...notes, ...idleArmNotes(loaded, planned.flat(), built, isAsWritten)],
  };
}
