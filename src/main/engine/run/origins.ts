import { mapValues, valuesOf } from '../../../core/case/checks';
import { substitution, type Value } from '../../../core/case/graph';
import { isMadeOfOutput } from '../../../core/case/other-outputs';
import { referenceInput, type Patch } from '../../../core/case/reference-input';
import { isSameSource } from '../../../core/case/same-source';
import { moments, type StageRun } from '../../../core/case/stage';
import { InputError } from '../../../core/errors';
import type { Row } from '../../../core/protocol/result';
import type { Evaluation } from './evaluation';
import { Judge, type Judgement } from './judge';

export interface Attribution {
  origin: Row['origin'];
  /** The row as it is when its stage runs alone on reference inputs, where that was tried. */
  alone?: Judgement;
}

/** A row looks this many steps back for references of the state that it reads. */
const MAX_STEPS_BACK = 32;

interface Isolation {
  substitute?: (value: Value) => Value;
  /** Whether an input that a kernel made has no reference at all. */
  lacksReference: boolean;
  /** Whether the reference of an input may itself hold an earlier fault. */
  isDoubtful: boolean;
  coverage: Set<Value>;
}

/** `basis` is set where the reference was made anew, from the references of what it reads. */
type Earlier = Patch & { basis?: Isolation };

/** Earlier references by arm and buffer. */
class References {
  readonly #patches = new Map<string, Earlier[]>();

  /** `isolated` is given after a failure, which may have reached what the reference is made of. */
  add({ check, comparison }: Judgement, isolated?: () => Isolation): void {
    const { target, test, stage, got } = check;
    const own = test.kind === 'matches' ? test.references[0].value : undefined;
    if (!target || !own || isSameSource(own, got)) return;
    // It would hand a wrong output on as the right one.
    if (isMadeOfOutput(check, own)) return;
    const basis = own.fromGpu ? isolated?.() : undefined;
    const reference = basis?.substitute?.(own) ?? own;
    const hasFailed = comparison.verdict === 'fail';
    this.of(stage, target.slot.buffer).push({ check, reference, hasFailed, basis });
  }

  of({ context }: StageRun, buffer: string): Earlier[] {
    const key = JSON.stringify([context.arm, buffer]);
    if (!this.#patches.has(key)) this.#patches.set(key, []);
    return this.#patches.get(key) ?? [];
  }
}

const stepOf = ({ check }: Patch): number => check.stage.table.step;

/** The step from which state may hold wrong values that no later reference replaces. */
function taintedSince(patches: readonly Earlier[]): number {
  const lastWhole = patches.findLastIndex(
    ({ check }) => check.got.source.kind === 'launch' && check.ignore.length === 0,
  );
  const first = patches.find(({ hasFailed, basis }, at) => at >= lastWhole && (hasFailed || basis));
  return first ? stepOf(first) : Infinity;
}

function isolate(stage: StageRun, references: References): Isolation {
  const { table, spec } = stage;
  const replacements = new Map<string, Value>();
  const isolation: Isolation = { lacksReference: false, isDoubtful: false, coverage: new Set() };
  for (const [buffer, actual] of stage.inputs) {
    if (!actual.fromGpu) continue;
    const initial = table.buffer(buffer, 0);
    const earlier = references.of(stage, buffer).filter(({ check }) => check.stage !== stage);
    // Only carried state can hold what an earlier step was checked for.
    const wanted = initial.fromGpu ? Math.min(table.step - 1, taintedSince(earlier)) : table.step;
    const isTooOld = wanted < table.step - MAX_STEPS_BACK;
    const patches = earlier.filter(
      (patch) => stepOf(patch) >= (isTooOld ? table.step - 1 : wanted),
    );
    const start = initial.fromGpu
      ? (patches.at(0)?.check.stage.table.buffer(buffer, 0) ?? initial)
      : initial;
    const input = referenceInput(actual, start, patches);
    replacements.set(actual.key, input?.value ?? actual);
    isolation.lacksReference ||= !input;
    isolation.isDoubtful ||= isTooOld;
    if (input?.isComplete) isolation.coverage.add(input.isComplete);
    for (const basis of patches.flatMap((patch) => patch.basis ?? [])) {
      isolation.isDoubtful ||= basis.isDoubtful || basis.lacksReference;
      for (const value of basis.coverage) isolation.coverage.add(value);
    }
  }
  // What an earlier stage left in a buffer that this one only adds to is mended too, where it can be.
  for (const buffer of stage.launch?.outputs.keys() ?? []) {
    const actual = table.specs.has(buffer)
      ? table.buffer(buffer, moments(stage).launch)
      : undefined;
    if (!actual?.fromGpu || replacements.has(actual.key)) continue;
    const patches = references
      .of(stage, buffer)
      .filter(({ check }) => check.stage !== stage && check.stage.table === table);
    replacements.set(
      actual.key,
      referenceInput(actual, table.buffer(buffer, 0), patches)?.value ?? actual,
    );
  }
  if ([...replacements].every(([key, value]) => key === value.key)) return isolation;
  return {
    ...isolation,
    substitute: substitution(
      replacements,
      (launch) => launch.stage === spec.name && launch.step === table.step,
    ),
  };
}

/** Runs each failing stage alone on the reference values of its inputs. Indexed like `judgements`. */
export async function attribute(
  evaluation: Evaluation,
  judgements: readonly Judgement[],
): Promise<Attribution[]> {
  const references = new References();
  const isolations = new Map<StageRun, Isolation>();
  const firstFailing = new Map<string | undefined, StageRun>();
  function isolated(stage: StageRun): Isolation {
    const isolation = isolations.get(stage) ?? isolate(stage, references);
    isolations.set(stage, isolation);
    return isolation;
  }
  const trials = judgements.map((judgement) => {
    const { check, comparison } = judgement;
    const { stage } = check;
    const followsFailure = (firstFailing.get(stage.context.arm) ?? stage) !== stage;
    references.add(judgement, followsFailure ? () => isolated(stage) : undefined);
    if (comparison.verdict !== 'fail' || check.info) return undefined;
    if (!followsFailure) firstFailing.set(stage.context.arm, stage);
    const { substitute, coverage, lacksReference, isDoubtful } = isolated(stage);
    if (followsFailure && lacksReference) return undefined;
    const alone = substitute && {
      ...mapValues(check, substitute),
      before: check.before && substitute(check.before),
    };
    return { followsFailure, isDoubtful, coverage: [...coverage], alone };
  });

  const checks = trials.flatMap((trial) => trial?.alone ?? []);
  try {
    await evaluation.evaluate([
      ...checks.flatMap(valuesOf),
      ...trials.flatMap((trial) => trial?.coverage ?? []),
    ]);
  } catch (error) {
    // A reference that its tensor's type cannot hold cannot stand in for it. The rows fail all the same.
    if (!(error instanceof InputError)) throw error;
    return trials.map((trial) => ({
      origin: trial && !trial.followsFailure ? 'introduced' : null,
    }));
  }
  const judged = new Map(
    (await new Judge(evaluation, checks).all()).map((judgement) => [judgement.check, judgement]),
  );
  return trials.map((trial) => {
    if (!trial) return { origin: null };
    const alone = trial.alone && judged.get(trial.alone);
    if (alone && alone.comparison.verdict !== 'fail') return { origin: 'inherited', alone };
    const isCovered =
      !trial.isDoubtful &&
      trial.coverage.every((value) => evaluation.get(value).tensor.source.bytes?.[0] === 1);
    return { origin: isCovered || !trial.followsFailure ? 'introduced' : null, alone };
  });
}
