import type { Blueprint } from '../../../core/case/blueprint';
import { valuesOf, type Check } from '../../../core/case/checks';
import type { Launch } from '../../../core/case/graph';
import type { StageRun } from '../../../core/case/stage';
import { findingsOf, KernelscopeError } from '../../../core/errors';
import type { Fault } from '../../../core/protocol/mutate';
import { countText } from '../../../core/protocol/number-text';
import type { Finding } from '../../../core/protocol/result';
import { neverRan } from '../../../core/wgsl/mutate/explain';
import { isFault } from '../../../core/wgsl/sanitize';
import type { Runners } from '../gpu/runners';
import { sanitizeBlueprint } from '../rewritten/sanitizer';
import { fullName } from '../run/challenges';
import type { Evaluation } from '../run/evaluation';
import { Judge, type Judgement } from '../run/judge';
import { Observing } from './observing';
import { firstFailing, type Subject } from './subject';

/** On the full timeout, a mutant has hung only if the clean run, timed again, needs less than this share. */
const CLEAN_SHARE = 0.05;

export type Fate =
  | { status: 'killed'; killedBy: string; explanation?: string }
  | { status: 'invalid'; explanation: string }
  | { status: 'survived'; explanation?: string };

/** Picks the row that kills a mutant, from some of its rows. */
type Catcher = (judgements: readonly Judgement[]) => Check | undefined | Promise<Check | undefined>;

const invalid = (error: unknown): Fate => ({
  status: 'invalid',
  explanation: findingsOf(error)[0].message,
});

const samePlace = (a: Finding, b: Finding): boolean =>
  a.kind === b.kind &&
  a.file === b.file &&
  a.line === b.line &&
  a.related?.file === b.related?.file &&
  a.related?.line === b.related?.line;

const isWaivedRace = ({ kind, related }: Finding): boolean =>
  kind === 'note' && related !== undefined;

const pipelineKeys = (launch?: Launch): string[] =>
  launch?.dispatches.map(({ kernel }) => kernel.textKey + JSON.stringify(kernel.constants)) ?? [];

/** One mutant against one case. */
export class Trial {
  readonly #cleanKeys: Set<string>;
  #evaluation: Evaluation;

  private constructor(
    readonly subject: Subject,
    readonly fault: Fault,
    readonly blueprint: Blueprint,
    readonly runners: typeof Runners,
  ) {
    this.#evaluation = subject.on(runners);
    this.#cleanKeys = new Set(subject.launches.map(({ key }) => key));
  }

  /** Gives a fate at once for a mutant that the case cannot be planned with. */
  static async of(subject: Subject, fault: Fault, runners: typeof Runners): Promise<Trial | Fate> {
    try {
      return new Trial(subject, fault, await subject.mutated(fault), runners);
    } catch (error) {
      subject.session.deadline.signal.throwIfAborted();
      if (error instanceof KernelscopeError) return invalid(error);
      throw error;
    }
  }

  /** Whether the fault lies in code that a reference kernel shares. */
  get movesReference(): boolean {
    const referenceKernels = ({ checks }: Blueprint): string =>
      checks
        .flatMap(({ test }) => (test.kind === 'matches' ? test.references : []))
        .flatMap(({ value: { source } }) =>
          source.kind === 'launch' ? pipelineKeys(source.launch) : [],
        )
        .join();
    return referenceKernels(this.blueprint) !== referenceKernels(this.subject.blueprint);
  }

  /** The case's expectations. */
  async firstLine(catcher: Catcher = firstFailing): Promise<Fate> {
    const { subject } = this;
    const quick = await this.#attempt(
      this.#evaluation.branch({ timeoutSeconds: subject.timeoutSeconds }),
      catcher,
    );
    if ('status' in quick) return quick;
    // Time alone kills nothing, since a loaded machine is slow too.
    const runaway = await this.#runaway();
    if (runaway) return runaway;
    const timeoutSeconds = Math.max(
      subject.session.deadline.timeoutSeconds,
      subject.timeoutSeconds,
    );
    // A hang or a crash counts only on a runner like the user's own.
    const usual = subject.evaluation.branch({ runners: this.runners, timeoutSeconds });
    const patient = await this.#attempt(usual, catcher);
    if ('status' in patient) return patient;
    const cleanSeconds = await subject.timeClean(usual);
    if (patient.kind === 'device')
      return { status: 'killed', killedBy: 'crash', explanation: patient.message };
    if (cleanSeconds < CLEAN_SHARE * timeoutSeconds)
      return { status: 'killed', killedBy: 'timeout', explanation: patient.message };
    const { file, line, description } = this.fault;
    const message = `The mutant "${description}" timed out, but the clean run is too slow to call that a hang. Raise the timeout.`;
    throw new KernelscopeError({ kind: 'timeout', message, file, line });
  }

  /**
   * Loops that run away, though a driver may end them, and then the sanitizer. A survivor has an
   * explanation only where the sanitizer did not clear it.
   */
  async secondLine(): Promise<Fate> {
    const changed = this.blueprint.stages.filter(this.#isChanged);
    // Each arm may cost a compilation, and most faults show in the first that reaches them.
    const first = this.#rounds().flat().find(this.#isChanged);
    const rest = changed.filter((stage) => stage !== first);
    let explanation: string | undefined;
    for (const stages of first ? [[first], rest] : []) {
      const { findings, verdict } = await sanitizeBlueprint(
        { ...this.blueprint, stages },
        this.#evaluation,
      );
      const faults = findings.filter(isFault);
      const clean = faults.length > 0 ? await this.subject.sanitizerFaults() : [];
      const fresh = faults.find((fault) => !clean.some((known) => samePlace(known, fault)));
      if (fresh) return { status: 'killed', killedBy: fresh.kind, explanation: fresh.message };
      if (verdict === 'error') explanation = 'The sanitizer could not check it.';
      else if (faults.length > 0)
        explanation ??=
          'The sanitizer faults the kernel without a mutant too, which may hide this one.';
      else if (this.fault.operator === 'barrier' && findings.some(isWaivedRace))
        explanation ??= 'The sanitizer finds only races that the case waives.';
    }
    return (await this.#runaway()) ?? { status: 'survived', explanation };
  }

  readonly #isChanged = ({ launch }: StageRun): boolean =>
    launch !== undefined && !this.#cleanKeys.has(launch.key);

  /** Stages in the order of their promise, in groups that each cost at most one more compilation. */
  #rounds(): StageRun[][] {
    const { observed, launches } = this.subject;
    const isIdle = (index: number): number => Number(neverRan(observed[index] ?? [], this.fault));
    const ordered = [...this.blueprint.stages.entries()].sort(([a], [b]) => isIdle(a) - isIdle(b));
    const compiled = new Set(launches.flatMap(pipelineKeys));
    const rounds: StageRun[][] = [[]];
    for (const [, stage] of ordered) {
      const keys = pipelineKeys(stage.launch).filter((key) => !compiled.has(key));
      for (const key of keys) compiled.add(key);
      if (keys.length > 0) rounds.push([stage], []);
      else rounds[rounds.length - 1].push(stage);
    }
    return rounds.filter((round) => round.length > 0);
  }

  /** Gives the finding where the device timed out or failed. */
  async #attempt(evaluation: Evaluation, catcher: Catcher): Promise<Fate | Finding> {
    const { subject, blueprint } = this;
    const keyOf = (check: Check): string => valuesOf(check).reduce((all, { key }) => all + key, '');
    const clean = subject.blueprint.checks;
    const changed = blueprint.checks.filter(
      (check, index) => index >= clean.length || keyOf(check) !== keyOf(clean[index]),
    );
    try {
      for (const round of this.#rounds()) {
        const startedAt = performance.now();
        const stages = new Set(round);
        const checks = changed.filter(({ stage, info }) => !info && stages.has(stage));
        const launches = round.filter(this.#isChanged).flatMap(({ launch }) => launch ?? []);
        const failing = await catcher(await new Judge(evaluation, checks).all(launches));
        if (launches.length === 1) subject.noteSeconds((performance.now() - startedAt) / 1000);
        if (failing) return { status: 'killed', killedBy: fullName(failing) };
      }
    } catch (error) {
      evaluation.settings.signal.throwIfAborted();
      if (!(error instanceof KernelscopeError)) throw error;
      const [finding] = error.findings;
      if (finding.kind === 'timeout' || finding.kind === 'device') return finding;
      if (finding.kind === 'compile') return invalid(error);
      // A module may refuse what the mutant wrote, and the case then does not pass.
      return { status: 'killed', killedBy: 'error', explanation: finding.message };
    }
    this.#evaluation = evaluation.branch({ ...subject.session.deadline });
    return { status: 'survived' };
  }

  /** Counts iterations, which no load on the machine can change. */
  async #runaway(): Promise<Fate | undefined> {
    const { loopLimit } = this.subject;
    if (loopLimit === undefined) return undefined;
    const observing = new Observing(this.#evaluation, loopLimit);
    try {
      for (const { launch } of this.blueprint.stages.filter(this.#isChanged)) {
        const loop = launch && (await observing.of(launch)).find(({ count }) => count > loopLimit);
        if (!loop) continue;
        const explanation = `The loop on line ${loop.line} was still going after ${countText(loopLimit)} iterations.`;
        return { status: 'killed', killedBy: 'timeout', explanation };
      }
    } catch {
      this.#evaluation.settings.signal.throwIfAborted();
    }
    return undefined;
  }
}
