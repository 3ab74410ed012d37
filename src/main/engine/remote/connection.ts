import { isAbsolute } from 'node:path';
import { InputError, KernelscopeError } from '../../../core/errors';
import { hasParts } from '../../../core/has-parts';
import { Child, type ChildCommand } from '../../rpc/child';
import type { EngineContext } from '../context';
import { Files, splitReference } from '../files';
import { VERSION } from '../installation';
import { Interruption } from '../lanes';
import { Dependencies } from './dependencies';
import { LocalNames } from './local-names';
import type { MirrorApi } from './mirror';
import { mapStrings, optionalTexts, pathsThere, valuesUnder } from './plain-data';
import { Uploads } from './uploads';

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
  /** Settles once the link is open or has failed to open. */
  readonly attempt: Promise<unknown>;
  readonly #uploads: Uploads;
  readonly #names: Promise<LocalNames>;
  #queue: Promise<unknown> = Promise.resolve();
  #stop = new AbortController();

  constructor(
    readonly context: EngineContext,
    readonly host: string,
  ) {
    this.child = new Child<MirrorApi>(`The link to ${host}`, sshCommand(host), context.events);
    this.#uploads = new Uploads(context, this.child.remote, host);
    this.#names = this.#open();
    this.attempt = this.#names.catch(() => undefined);
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    const names = await this.#names;
    if (method === 'stop' && args.length === 0) {
      this.#stop.abort(new Interruption('stopped'));
      this.#stop = new AbortController();
    }
    // In turn, so that a newer edit cannot overtake an older one.
    const { signal } = this.#stop;
    const sent = this.#queue.then(() => this.#prepare(args, names, signal));
    this.#queue = sent.catch(() => undefined);
    const remote = this.child.remote as unknown as {
      $call: (method: string, ...args: unknown[]) => Promise<unknown>;
    };
    try {
      return mapStrings(await remote.$call(method, ...(await sent)), names.local);
    } catch (error) {
      if (!(error instanceof KernelscopeError) || error instanceof Interruption) throw error;
      throw new KernelscopeError(...mapStrings(error.findings, names.local));
    }
  }

  close(): Promise<void> {
    return this.child.end(new Interruption('stopped'));
  }

  async #open(): Promise<LocalNames> {
    await this.child.ready;
    const { root, version } = await this.child.remote.openMirror();
    if (version === VERSION) return new LocalNames(root);
    const message = `${this.host} has Kernelscope ${version}, and this machine has ${VERSION}. Install the same version on both.`;
    const error = new KernelscopeError({ kind: 'device', message });
    this.child.kill(error);
    throw error;
  }

  async #prepare(args: unknown[], names: LocalNames, signal: AbortSignal): Promise<unknown[]> {
    const texts = [...valuesUnder(args, 'texts'), ...valuesUnder(args, 'sources')];
    const unsaved = Object.assign({}, ...texts.filter(hasParts)) as Record<string, string>;
    const theirs = new Set(pathsThere(args));
    const named = new Set<string>();
    const isPath = (text: string): boolean => isAbsolute(text) && !text.includes('\n');
    mapStrings(args, (text) => (isPath(text) && !theirs.has(text) && named.add(text), text));
    const dependencies = new Dependencies(this.context.service(Files), unsaved);
    await dependencies.addNamed([...named]);
    dependencies.addTexts(optionalTexts(args).filter(isPath));
    await this.#uploads.update(dependencies, signal);
    const copies = names.add([...dependencies.paths.keys(), ...dependencies.folders]);
    return mapStrings(args, (text) => {
      if (!named.has(text)) return text;
      const { path } = splitReference(text);
      return (copies.get(path) ?? path) + text.slice(path.length);
    });
  }
}
