import { isAbsolute, resolve } from 'node:path';
import { InputError, KernelscopeError } from '../../../core/errors';
import { hasParts } from '../../../core/has-parts';
import { Child, type ChildCommand } from '../../rpc/child';
import type { EngineContext } from '../context';
import { Files, splitReference } from '../files';
import { VERSION } from '../installation';
import { Interruption } from '../lanes';
import { Dependencies } from './dependencies';
import type { MirrorApi } from './mirror';
import { mapStrings, valuesUnder } from './plain-data';
import { routeOf, Uploads } from './uploads';

const HOST = /^[\w.][\w.@:%/[\]-]*$/;

function sshCommand(host: string): ChildCommand {
  if (!HOST.test(host))
    throw new InputError({ expected: 'a host such as user@gpu-box', found: `"${host}"` });
  const options = [
    // A link that has gone silent ends within 15 seconds.
    'ServerAliveInterval=5',
    'ServerAliveCountMax=3',
    'ConnectTimeout=15',
    // Without a terminal, nobody could answer a prompt.
    ...(process.stderr.isTTY ? [] : ['BatchMode=yes']),
  ];
  const program = process.env.KERNELSCOPE_REMOTE_COMMAND ?? 'kernelscope';
  const flags = options.flatMap((option) => ['-o', option]);
  return { command: 'ssh', args: ['-T', ...flags, '--', host, program, 'serve', '--mirror'] };
}

/** One `ssh` to an engine. Paths of this machine become paths of its mirror, and back. */
export class Connection {
  readonly child: Child<MirrorApi>;
  readonly #uploads: Uploads;
  readonly #root: Promise<string>;
  #queue: Promise<unknown> = Promise.resolve();
  #stop = new AbortController();

  constructor(
    readonly context: EngineContext,
    readonly host: string,
  ) {
    this.child = new Child<MirrorApi>(`The link to ${host}`, sshCommand(host), context.events);
    this.#uploads = new Uploads(context, this.child.remote, host);
    this.#root = this.#open();
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    const root = await this.#root;
    const toLocal = (text: string): string =>
      text.startsWith(`${root}/`)
        ? resolve(text.slice(root.length).replace(/^\/(?=[a-z]:)/i, ''))
        : text.replaceAll(root, '');
    if (method === 'stop' && args.length === 0) {
      this.#stop.abort(new Interruption('stopped'));
      this.#stop = new AbortController();
    }
    // In turn, so that a newer edit cannot overtake an older one.
    const { signal } = this.#stop;
    const sent = this.#queue.then(() => this.#prepare(args, root, signal));
    this.#queue = sent.catch(() => undefined);
    const remote = this.child.remote as unknown as {
      $call: (method: string, ...args: unknown[]) => Promise<unknown>;
    };
    try {
      return mapStrings(await remote.$call(method, ...(await sent)), toLocal);
    } catch (error) {
      if (!(error instanceof KernelscopeError) || error instanceof Interruption) throw error;
      throw new KernelscopeError(...mapStrings(error.findings, toLocal));
    }
  }

  close(): Promise<void> {
    return this.child.end(new Interruption('stopped'));
  }

  async #open(): Promise<string> {
    await this.child.ready;
    const { root, version } = await this.child.remote.openMirror();
    if (version === VERSION) return root;
    const message = `${this.host} has Kernelscope ${version}, and this machine has ${VERSION}. Install the same version on both.`;
    const error = new KernelscopeError({ kind: 'device', message });
    this.child.kill(error);
    throw error;
  }

  async #prepare(args: unknown[], root: string, signal: AbortSignal): Promise<unknown[]> {
    const texts = [...valuesUnder(args, 'texts'), ...valuesUnder(args, 'sources')];
    const unsaved = Object.assign({}, ...texts.filter(hasParts)) as Record<string, string>;
    const named = new Set<string>();
    const isPath = (text: string): boolean => isAbsolute(text) && !text.includes('\n');
    mapStrings(args, (text) => (isPath(text) && named.add(text), text));
    const dependencies = new Dependencies(this.context.service(Files), unsaved);
    await dependencies.addNamed([...named]);
    await this.#uploads.update(dependencies, signal);
    return mapStrings(args, (text) => {
      if (!named.has(text)) return text;
      const { path } = splitReference(text);
      const isHere = dependencies.paths.has(path) || dependencies.folders.has(path);
      return isHere ? root + routeOf(path) + text.slice(path.length) : text;
    });
  }
}
