import { mapValues, valuesOf, type Check } from '../../../core/case/checks';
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

interface Isolation {
  substitute?: (value: Value) => Value;
  /** Whether an input that a kernel made has no reference at all. */
  lacksReference: boolean;
  coverage: Value[];
}

/** Earlier references by arm and buffer. */
class References {
  readonly #patches = new Map<string, Patch[]>();

  add(check: Check): void {
    const { target, test, stage, got } = check;
    const reference = test.kind === 'matches' ? test.references[0].value : undefined;
    if (!target || !reference || isSameSource(reference, got)) return;
    // It would hand a wrong output on as the right one.
    if (isMadeOfOutput(check, reference)) return;
    this.of(stage, target.slot.buffer).push({ check, reference });
  }

  of({ context }: StageRun, buffer: string): Patch[] {
    const key = JSON.stringify([context.arm, buffer]);
    if (!this.#patches.has(key)) this.#patches.set(key, []);
    return this.#patches.get(key) ?? [];
  }
}

function isolate(stage: StageRun, references: References): Isolation {
  const { table, spec } = stage;
  const replacements = new Map<string, Value>();
  const isolation: Isolation = { lacksReference: false, coverage: [] };
  for (const [buffer, actual] of stage.inputs) {
    if (!actual.fromGpu) continue;
    const initial = table.buffer(buffer, 0);
    // Only carried state can hold what an earlier step was checked for.
    const since = table.step - Number(initial.fromGpu);
    const patches = references
      .of(stage, buffer)
      .filter(({ check }) => check.stage !== stage && check.stage.table.step >= since);
    const start = initial.fromGpu
      ? (patches.at(0)?.check.stage.table.buffer(buffer, 0) ?? initial)
      : initial;
    const input = referenceInput(actual, start, patches);
    replacements.set(actual.key, input?.value ?? actual);
    isolation.lacksReference ||= !input;
    if (input?.isComplete) isolation.coverage.push(input.isComplete);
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
  const trials = judgements.map(({ check, comparison }) => {
    const { stage } = check;
    references.add(check);
    if (comparison.verdict !== 'fail' || check.info) return undefined;
    if (!firstFailing.has(stage.context.arm)) firstFailing.set(stage.context.arm, stage);
    const followsFailure = firstFailing.get(stage.context.arm) !== stage;
    const isolation = isolations.get(stage) ?? isolate(stage, references);
    isolations.set(stage, isolation);
    if (followsFailure && isolation.lacksReference) return undefined;
    const { substitute, coverage } = isolation;
    return { followsFailure, coverage, alone: substitute && mapValues(check, substitute) };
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
    const isCovered = trial.coverage.every(
      (value) => evaluation.get(value).tensor.source.bytes?.[0] === 1,
    );
    return { origin: isCovered || !trial.followsFailure ? 'introduced' : null, alone };
  });
}
