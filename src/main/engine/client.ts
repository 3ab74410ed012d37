import { KernelscopeError } from '../../core/errors';
import type { Engine, EngineEvents } from '../../core/protocol/engine';
import { Child, type ChildCommand } from '../rpc/child';

/** An `Engine` whose every method goes to `call`. It has no `then`, so that it can be awaited. */
export const engineCalling = (
  call: (method: string, args: unknown[]) => Promise<unknown>,
): Engine =>
  new Proxy({} as Engine, {
    get: (_, method) =>
      method === 'then' ? undefined : (...args: unknown[]) => call(String(method), args),
  });

/** An engine in another process. If it dies, its pending calls reject and the next call starts another. */
export class EngineClient {
  readonly engine = engineCalling((method, args) => this.#call(method, args));
  #child?: Child<Record<string, (...args: unknown[]) => Promise<unknown>>>;

  constructor(
    readonly command: ChildCommand,
    readonly events: EngineEvents,
    readonly role = 'The engine',
  ) {}

  async close(): Promise<void> {
    const message = `${this.role} was closed.`;
    await this.#child?.end(new KernelscopeError({ kind: 'device', message }));
  }

  async #call(method: string, args: unknown[]): Promise<unknown> {
    if (!this.#child?.alive) this.#child = new Child(this.role, this.command, this.events);
    const child = this.#child;
    await child.ready;
    return child.remote.$call(method, ...args);
  }
}
