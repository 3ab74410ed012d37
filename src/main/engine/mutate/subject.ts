import type { Blueprint } from '../../../core/case/blueprint';
import type { Check } from '../../../core/case/checks';
import type { Launch } from '../../../core/case/graph';
import { bufferSize } from '../../../core/case/plan';
import { findingsOf } from '../../../core/errors';
import { withFault, type Fault } from '../../../core/protocol/mutate';
import { isFailure, type Finding } from '../../../core/protocol/result';
import type { Observation } from '../../../core/wgsl/coverage';
import { faultsOf } from '../../../core/wgsl/mutate';
import { isFault } from '../../../core/wgsl/sanitize';
import { sourceFile } from '../../../core/wgsl/shader';
import { sanitizeBlueprint } from '../rewritten/sanitizer';
import { Evaluation } from '../run/evaluation';
import { Judge, type Judgement } from '../run/judge';
import { launchesOf, type Session } from '../run/session';
import { WORKERS } from '../workers';
import { merged, Observing } from './observing';

/** A timeout only raises a suspicion, which a count of iterations then settles. So it can be short. */
const LEAST_TIMEOUT_SECONDS = 0.5;
const TIMEOUT_FACTOR = 5;
const LEAST_LOOP_LIMIT = 1000;
const LOOP_FACTOR = 16;

export const faultKey = ({ file, edit }: Fault): string => JSON.stringify([file, edit]);

export const rowName = ({ stage, name }: Check): string => `${stage.spec.name}/${name}`;

export const firstFailing = (judgements: readonly Judgement[]): Judgement | undefined =>
  judgements.find(({ check, comparison }) => !check.info && isFailure(comparison));

/** A case under test, and what its clean run showed. */
export class Subject {
  readonly faults = new Map<string, Fault>();
  readonly evaluation: Evaluation;
  /** Indexed like the blueprint's stages. Empty where a kernel could not be observed. */
  readonly observed: Observation[][] = [];
  readonly notes: Finding[] = [];
  judgements: Judgement[] = [];
  observations: Observation[] = [];
  cleanSeconds = 0;
  timeoutSeconds = LEAST_TIMEOUT_SECONDS;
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

  get bytes(): number {
    const values = this.launches.flatMap(({ buffers }) => [...buffers.values()]);
    const sizes = new Map(values.map((value) => [value.key, bufferSize(value)]));
    return [...sizes.values()].reduce((sum, size) => sum + size, 0);
  }

  /** Past this many iterations a loop has run away. Unknown where a kernel could not be observed. */
  get loopLimit(): number | undefined {
    if (this.notes.length > 0) return undefined;
    const most = this.observations.reduce((high, { count }) => Math.max(high, count), 0);
    return Math.min(LEAST_LOOP_LIMIT + LOOP_FACTOR * most, 2 ** 31);
  }

  /** Gives why the case cannot test mutants, if it cannot. */
  async runClean(): Promise<Finding | undefined> {
    const { checks } = this.blueprint;
    this.judgements = await new Judge(this.evaluation, checks).all(this.launches);
    const failing = firstFailing(this.judgements);
    if (failing || checks.every(({ info }) => info)) {
      const problem = failing
        ? `fails without a mutant, at ${rowName(failing.check)}`
        : 'has no expectation that could fail';
      const message = `The case ${problem}, so it can tell no mutant from the kernel.`;
      return { kind: 'vacuous', message, file: this.path, ...failing?.check.place.location() };
    }
    this.cleanSeconds = await this.timeClean(this.evaluation);
    this.timeoutSeconds = Math.max(LEAST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * this.cleanSeconds);
    await this.#observe();
    return undefined;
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
    return (this.#sanitizerFaults ??= sanitizeBlueprint(this.blueprint, this.evaluation).then(
      ({ findings }) => findings.filter(isFault),
    ));
  }

  async #observe(): Promise<void> {
    const observing = new Observing(this.evaluation);
    for (const { launch, spec } of this.blueprint.stages) {
      try {
        this.observed.push(launch ? await observing.of(launch) : []);
      } catch (error) {
        this.evaluation.settings.signal.throwIfAborted();
        const message = `Stage "${spec.name}" has no line coverage. ${findingsOf(error)[0].message}`;
        if (this.notes.every((note) => note.message !== message))
          this.notes.push({ kind: 'note', message, file: this.path });
        this.observed.push([]);
      }
    }
    this.observations = merged(this.observed.flat());
  }
}
