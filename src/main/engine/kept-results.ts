import { LRUCache } from 'lru-cache';
import type { Pair } from '../../core/compare/pair';
import { InputError } from '../../core/errors';
import type { FileSource } from './file-source';

const KEPT_RUNS = 16;

/** What a run read, as it was then. */
export interface RunInputs {
  casePath?: string;
  /** Files that the user gave in place of the case's own. */
  named?: string[];
  texts?: ReadonlyMap<string, string>;
  files: readonly FileSource[];
}

interface KeptRun {
  pairs: readonly (Pair | undefined)[];
  inputs: RunInputs;
}

/** The tensors behind the rows of recent runs and diffs, so that fronts can ask for detail. */
export class KeptResults {
  readonly #runs = new LRUCache<string, KeptRun>({ max: KEPT_RUNS });

  /** `pairs` is indexed like the rows. A row that compares no tensors has none. */
  keep(pairs: KeptRun['pairs'], inputs: RunInputs = { files: [] }): string {
    // It must differ between engines, but is no secret, and `node:crypto` is slow to load.
    const runId = Math.random().toString(36).slice(2);
    this.#runs.set(runId, { pairs, inputs });
    return runId;
  }

  pair(runId: string, row: number): Pair | undefined {
    return this.#run(runId).pairs[row];
  }

  inputs(runId: string): RunInputs {
    return this.#run(runId).inputs;
  }

  #run(runId: string): KeptRun {
    const run = this.#runs.get(runId);
    if (run) return run;
    throw new InputError({ problem: 'This run is no longer kept', remedy: 'Run it again.' });
  }
}
