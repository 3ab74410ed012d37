import type { Blueprint } from '../../../core/case/blueprint';
import type { Launch } from '../../../core/case/graph';
import { passesOf } from '../../../core/case/passes';
import { findingsOf } from '../../../core/errors';
import type { Finding } from '../../../core/protocol/result';
import { Observer, type Observation } from '../../../core/wgsl/coverage';
import { product } from '../../../core/wgsl/rewrite/kernel';
import { dispatchKey } from '../rewritten/dispatch-key';
import { Relauncher } from '../rewritten/relauncher';
import { Rewritings } from '../rewritten/rewritings';
import type { Evaluation } from '../run/evaluation';

const observers = new Rewritings<Observer>();

/** One entry for each site, with its highest count. */
export function merged(observations: Iterable<Observation>): Observation[] {
  const sites = new Map<string, Observation>();
  for (const observation of observations) {
    const { file, start, end, event, count } = observation;
    const key = `${start} ${end} ${event} ${file}`;
    if (count > (sites.get(key)?.count ?? -1)) sites.set(key, observation);
  }
  return [...sites.values()];
}

/** Runs launches again with an `Observer` written into them. */
export class Observing {
  readonly #relauncher: Relauncher;

  constructor(
    evaluation: Evaluation,
    readonly loopLimit?: number,
  ) {
    this.#relauncher = new Relauncher(evaluation);
  }

  /** With a loop limit it stops at the first pass that goes past it, whose outputs may never come. */
  async of(launch: Launch): Promise<Observation[]> {
    const observations: Observation[] = [];
    for (const pass of passesOf(launch)) {
      observations.push(...(await this.#pass(pass)));
      if (observations.some(({ count }) => count > (this.loopLimit ?? Infinity))) break;
    }
    return observations;
  }

  async #pass(pass: Launch): Promise<Observation[]> {
    const relauncher = this.#relauncher;
    const dispatch = await relauncher.dispatchOf(pass);
    if (product(dispatch.workgroups) === 0) return [];
    const key = JSON.stringify([dispatchKey(dispatch), this.loopLimit]);
    const observer = observers.of(key, dispatch, () => new Observer(dispatch, this.loopLimit));
    return observer.observe(async (text, extra) => {
      await relauncher.evaluation.evaluate(
        [...pass.buffers.values()].filter(({ fromGpu }) => fromGpu),
      );
      return relauncher.relaunch(pass)(text, extra);
    });
  }
}

/** `observed` is indexed like the stages. One that could not be observed gets a note, and no sites. */
export async function observeStages(
  { stages }: Blueprint,
  evaluation: Evaluation,
): Promise<{ observed: Observation[][]; notes: Finding[] }> {
  const observing = new Observing(evaluation);
  const observed: Observation[][] = [];
  const notes = new Map<string, Finding>();
  for (const { launch, spec, place } of stages) {
    try {
      observed.push(launch ? await observing.of(launch) : []);
    } catch (error) {
      evaluation.settings.signal.throwIfAborted();
      const message = `Stage "${spec.name}" has no line coverage. ${findingsOf(error)[0].message}`;
      notes.set(message, { kind: 'note', message, ...place.location() });
      observed.push([]);
    }
  }
  return { observed, notes: [...notes.values()] };
}
