import { KernelscopeError } from '../../core/errors';

export class Interruption extends KernelscopeError {
  constructor(readonly why: 'superseded' | 'stopped') {
    const message = why === 'stopped' ? 'Stopped before it finished.' : 'A newer run took over.';
    super({ kind: 'timeout', message });
  }
}

/** Work in progress by lane. A lane holds one job: starting another aborts the first. */
export class Lanes {
  readonly #jobs = new Map<string | symbol, AbortController>();

  async run<T>(lane: string | undefined, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const key = lane ?? Symbol();
    this.supersede(key);
    const controller = new AbortController();
    this.#jobs.set(key, controller);
    try {
      return await job(controller.signal);
    } finally {
      if (this.#jobs.get(key) === controller) this.#jobs.delete(key);
    }
  }

  supersede(lane: string | symbol): void {
    this.#jobs.get(lane)?.abort(new Interruption('superseded'));
  }

  stop(lane?: string): void {
    for (const [key, controller] of this.#jobs) {
      if (lane === undefined || key === lane) controller.abort(new Interruption('stopped'));
    }
  }
}
