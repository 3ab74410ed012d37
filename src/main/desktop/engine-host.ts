import { join } from 'node:path';
import { hasParts } from '../../core/has-parts';
import { EngineClient } from '../engine/client';
import { entryPath } from '../engine/installation';
import { hostsIn } from '../engine/remote/plain-data';
import type { MainWindow } from './main-window';
import type { Permissions } from './permissions';

const STOP_PATIENCE_MS = 1500;

type Method = (...args: unknown[]) => Promise<unknown>;

/** Dawn needs real Node: the one that ran `kernelscope open`, or the packaged app's own. */
const NODE =
  process.env.KERNELSCOPE_NODE ??
  join(process.resourcesPath, process.platform === 'win32' ? 'node.exe' : 'node');

/** The engine, in a child that is started again after it dies. */
export class EngineHost {
  readonly #client: EngineClient;

  constructor(
    readonly permissions: Permissions,
    window: MainWindow,
  ) {
    this.#client = new EngineClient(
      { command: NODE, args: [entryPath('cli'), 'serve', '--window'] },
      { progress: (progress) => window.send('progress', progress) },
    );
  }

  /** The engine loads while the window does. If it cannot, the page's first call says why. */
  start(): void {
    this.#client.engine.stop('start').catch(() => undefined);
  }

  call(name: string, args: unknown[]): Promise<unknown> {
    if (!/^[a-z]\w*$/.test(name) || name in Object.prototype)
      throw new Error(`The engine has no method "${name}".`);
    const { remoteHosts } = this.permissions.settings.values;
    const stranger = hostsIn(args).find((host) => !remoteHosts.includes(host));
    if (stranger !== undefined)
      return this.permissions.confirmHost(stranger).then(() => this.call(name, args));
    this.#decideTrust(args);
    const answer = (this.#client.engine as unknown as Record<string, Method>)[name](...args);
    return name === 'stop' && args.length === 0 ? this.#enforceStop(answer) : answer;
  }

  async close(): Promise<void> {
    await this.#client.close();
  }

  /** An engine that is too busy to hear Stop is ended, and the next call starts another. */
  async #enforceStop(stopping: Promise<unknown>): Promise<void> {
    const deadline = setTimeout(() => void this.close(), STOP_PATIENCE_MS);
    await stopping.catch(() => undefined);
    clearTimeout(deadline);
  }

  /** Overwrites `trusted` in every request, however deep it lies and whatever the page put there. */
  #decideTrust(value: unknown): void {
    if (!hasParts(value)) return;
    const request = value as { case?: unknown; texts?: object; variant?: { sources?: object } };
    if (typeof request.case === 'string') {
      const replaced = Object.keys({ ...request.texts, ...request.variant?.sources });
      Object.assign(request, { trusted: this.permissions.isTrusted(request.case, replaced) });
    } else if ('trusted' in request && typeof request.trusted === 'boolean') {
      request.trusted = false;
    }
    for (const part of Object.values(value)) this.#decideTrust(part);
  }
}
