import type { Blueprint } from '../../../core/case/blueprint';
import { valuesOf, type Check } from '../../../core/case/checks';
import type { Launch } from '../../../core/case/graph';
import { KernelscopeError } from '../../../core/errors';
import { withFault, type Fault } from '../../../core/protocol/mutate';
import { isFailure, type Finding } from '../../../core/protocol/result';
import type { Observation } from '../../../core/wgsl/coverage';
import { faultsOf } from '../../../core/wgsl/mutate';
import { isFault } from '../../../core/wgsl/sanitize';
import { sourceFile } from '../../../core/wgsl/shader';
import type { Runners } from '../gpu/runners';
import { sanitizeBlueprint } from '../rewritten/sanitizer';
import { fullName } from '../run/challenges';
import { Evaluation, sameBytes } from '../run/evaluation';
import { Judge, type Judgement } from '../run/judge';
import { launchesOf, type Session } from '../run/session';
import { UNOPTIMIZED, WORKERS } from '../workers';
import { merged, observeStages } from './observing';

/** A timeout only raises a suspicion, which a count of iterations then settles. So it can be short. */
const LEAST_TIMEOUT_SECONDS = 0.5;
const TIMEOUT_FACTOR = 5;
const REMEMBERED_ROUNDS = 16;
const LEAST_LOOP_LIMIT = 1000;
const LOOP_FACTOR = 16;
/** About what lavapipe's optimizer takes for one mutant. A case must lose less by running without. */
const OPTIMIZING_SECONDS = 0.1;

export const faultKey = ({ file, edit }: Fault): string => JSON.stringify([file, edit]);

export const firstFailing = (judgements: readonly Judgement[]): Check | undefined =>
  judgements.find(({ check, comparison }) => !check.info && isFailure(comparison))?.check;

/** A case under test, and what its clean run showed. */
export class Subject {
  readonly faults = new Map<string, Fault>();
  readonly evaluation: Evaluation;
  /** Indexed like the blueprint's stages. Empty where a kernel could not be observed. */
  observed: Observation[][] = [];
  notes: Finding[] = [];
  observations: Observation[] = [];
  #cleanSeconds = 0;
  #isUnoptimized = false;
  #recentSeconds: number[] = [];
  #sanitizerFaults?: Promise<Finding[]>;

  constructor(
    readonly session: Session,
    readonly blueprint: Blueprint,
  ) {
    const settings = { ...session.deadline, runners: WORKERS[0] };
    this.evaluation = new Evaluation(session.context, settings);
    const kernels = this.launches.flatMap(({ dispatches }) => dispatches.map((it) => it.kernel));
    const distinct = new Map(
      kernels.map((kernel) => [
        `${kernel.textKey} ${kernel.entry} ${kernel.shader.spans[0].source.path}`,
        kernel,
      ]),
    );
    for (const { shader, entry } of distinct.values())
      for (const fault of faultsOf(shader, entry)) this.faults.set(faultKey(fault), fault);
  }

  get path(): string {
    return this.session.request.case;
  }

  get launches(): Launch[] {
    return launchesOf(this.blueprint);
  }

  /** A mutant must be compiled too, and a false alarm is dear, so it follows what mutants take now. */
  get timeoutSeconds(): number {
    const recent = this.#recentSeconds.toSorted((a, b) => a - b);
    const usual = Math.max(this.#cleanSeconds, recent.at(Math.floor(recent.length / 2)) ?? 0);
    return Math.max(LEAST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * usual);
  }

  /** Of work that compiled a kernel and ran to its end. */
  noteSeconds(seconds: number): void {
    this.#recentSeconds = [...this.#recentSeconds, seconds].slice(-REMEMBERED_ROUNDS);
  }

  /** Past this many iterations a loop has run away. Unknown where a kernel could not be observed. */
  get loopLimit(): number | undefined {
    if (this.notes.length > 0) return undefined;
    const most = this.observations.reduce((high, { count }) => Math.max(high, count), 0);
    return Math.min(LEAST_LOOP_LIMIT + LOOP_FACTOR * most, 2 ** 31);
  }

  judgeClean(): Promise<Judgement[]> {
    return new Judge(this.evaluation, this.blueprint.checks).all(this.launches);
  }

  /** Why the case cannot test mutants, if it cannot. */
  async unfitness(): Promise<Finding | undefined> {
    const failing = firstFailing(await this.judgeClean());
    if (!failing && this.blueprint.checks.some(({ info }) => !info)) return undefined;
    const problem = failing
      ? `fails without a mutant, at ${fullName(failing)}`
      : 'has no expectation that could fail';
    const message = `The case ${problem}, so it can tell no mutant from the kernel.`;
    return { kind: 'vacuous', message, file: this.path, ...failing?.place.location() };
  }

  /** Learns how long the clean run takes, and what it does. */
  async calibrate(): Promise<void> {
    this.#cleanSeconds = await this.timeClean(this.evaluation);
    this.#isUnoptimized = await this.#gainsUnoptimized().catch((error: unknown) => {
      if (error instanceof KernelscopeError && !this.session.deadline.signal.aborted) return false;
      throw error;
    });
    const { observed, notes } = await observeStages(this.blueprint, this.on(WORKERS[0]));
    [this.observed, this.notes, this.observations] = [observed, notes, merged(observed.flat())];
  }

  /** Only where the clean run gives the very same bits, so that no verdict hangs on it. */
  async #gainsUnoptimized(): Promise<boolean> {
    const { context, adapter } = this.session;
    const { id } = await context.service(WORKERS[0]).adapter(adapter);
    if (id !== 'lavapipe' || this.#cleanSeconds > 2 * OPTIMIZING_SECONDS) return false;
    const other = this.evaluation.branch({ fresh: true, runners: UNOPTIMIZED.get(WORKERS[0]) });
    const values = this.blueprint.checks.flatMap(valuesOf).filter(({ fromGpu }) => fromGpu);
    await this.evaluation.evaluate(values);
    await other.evaluate(values, this.launches);
    for (const value of values) {
      const [usual, quick] = [this.evaluation, other].map((side) => side.get(value).tensor);
      if (!(await sameBytes(usual, quick))) return false;
    }
    return (await this.timeClean(other)) < this.#cleanSeconds + OPTIMIZING_SECONDS;
  }

  /** What the clean run knows, on a worker or on its quicker twin. */
  on(worker: typeof Runners): Evaluation {
    return this.evaluation.branch({
      runners: this.#isUnoptimized ? UNOPTIMIZED.get(worker) : worker,
    });
  }

  async timeClean(on: Evaluation): Promise<number> {
    const { runners } = on.settings;
    const startedAt = performance.now();
    await this.evaluation.branch({ fresh: true, runners }).evaluate([], this.launches);
    return (performance.now() - startedAt) / 1000;
  }

  /**
   * The case as if the user had made the fault in the file. A reference kernel that shares the line
   * changes with it, since it would then too.
   */
  mutated(fault: Fault): Promise<Blueprint> {
    const { text } = sourceFile(fault.file, this.session.host.readText(fault.file) ?? '');
    const value = { sources: { [fault.file]: withFault(text, fault) } };
    return this.session.build([{ value, place: this.blueprint.tensors.loaded.root }]);
  }

  /** What the sanitizer finds with no mutant, and so cannot hold against one. */
  sanitizerFaults(): Promise<Finding[]> {
    return (this.#sanitizerFaults ??= sanitizeBlueprint(this.blueprint, this.on(WORKERS[0])).then(
      ({ findings }) => findings.filter(isFault),
    ));
  }
}
