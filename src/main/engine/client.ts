import { KernelscopeError } from '../../core/errors';
import type { Engine, EngineEvents } from '../../core/protocol/engine';
import { Child, type ChildCommand } from '../rpc/child';

const CLOSE_GRACE_MS = 2000;

/** An engine in another process. If it dies, its pending calls reject and the next call starts another. */
export class EngineClient {
  readonly engine = new Proxy({} as Engine, {
    get: (_, method) =>
      method === 'then' ? undefined : (...args: unknown[]) => this.#call(String(method), args),
  });
  #child?: Child<Record<string, (...args: unknown[]) => Promise<unknown>>>;

  constructor(
    readonly command: ChildCommand,
    readonly events: EngineEvents,
    readonly role = 'The engine',
  ) {}

  async close(): Promise<void> {
    const child = this.#child;
    const closed = new KernelscopeError({ kind: 'device', message: `${this.role} was closed.` });
    const deadline = setTimeout(() => child?.kill(closed), CLOSE_GRACE_MS);
    await child?.end();
    clearTimeout(deadline);
  }

  async #call(method: string, args: unknown[]): Promise<unknown> {
    if (!this.#child?.alive) this.#child = new Child(this.role, this.command, this.events);
    const child = this.#child;
    await child.ready;
    return child.remote.$call(method, ...args);
  }
}
