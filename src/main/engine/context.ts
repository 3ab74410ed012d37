import type { EngineEvents } from '../../core/protocol/engine';
import { KeptResults } from './kept-results';
import { Lanes } from './lanes';

/** What the parts of one engine share. It loads nothing heavy, so `diff` starts quickly. */
export class EngineContext {
  readonly lanes = new Lanes();
  readonly results = new KeptResults();
  readonly #services = new Map<unknown, Service>();

  constructor(readonly events: EngineEvents = { progress: () => undefined }) {}

  /** This engine's one instance of a class that owns caches, files, threads or children. */
  service<T extends Service>(Kind: new (context: EngineContext) => T): T {
    if (!this.#services.has(Kind)) this.#services.set(Kind, new Kind(this));
    return this.#services.get(Kind) as T;
  }

  async close(): Promise<void> {
    this.lanes.stop();
    await Promise.all([...this.#services.values()].map(async (service) => service.close()));
    this.#services.clear();
  }
}

export interface Service {
  close(): void | Promise<void>;
}
