import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Pair } from '../../core/compare/pair';
import { InputError } from '../../core/errors';

const KEPT_RUNS = 16;

/** The tensors behind the rows of recent runs and diffs, so that fronts can ask for detail. */
export class KeptResults {
  readonly #runs = new LRUCache<string, readonly (Pair | undefined)[]>({ max: KEPT_RUNS });

  /** `pairs` is indexed like the rows. A row that compares no tensors has none. */
  keep(pairs: readonly (Pair | undefined)[]): string {
    const runId = randomUUID();
    this.#runs.set(runId, pairs);
    return runId;
  }

  pair(runId: string, row: number): Pair | undefined {
    const pairs = this.#runs.get(runId);
    if (!pairs)
      throw new InputError({ problem: 'This run is no longer kept', remedy: 'Run it again.' });
    return pairs[row];
  }
}
