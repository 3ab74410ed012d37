import type { Engine } from '../../../core/protocol/engine';
import { engineCalling } from '../client';
import type { EngineContext, Service } from '../context';
import { Connection } from './connection';

/** One connection for each host, made on demand and again after it drops. */
export class Remotes implements Service {
  readonly #connections = new Map<string, Connection>();

  constructor(readonly context: EngineContext) {}

  get hosts(): string[] {
    return [...this.#connections].flatMap(([host, { child }]) => (child.alive ? host : []));
  }

  async call(host: string, method: string, args: unknown[]): Promise<unknown> {
    // An attempt to connect that began before this call may fail for a cause that is mended by now.
    const earlier = this.#connections.get(host);
    if (earlier) await earlier.attempt;
    const known = this.#connections.get(host);
    const connection = known?.child.alive ? known : new Connection(this.context, host);
    this.#connections.set(host, connection);
    return connection.call(method, args);
  }

  engine(host: string): Engine {
    return engineCalling((method, args) => this.call(host, method, args));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections.values()].map((connection) => connection.close()));
  }
}
