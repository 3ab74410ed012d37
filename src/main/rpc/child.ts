import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { KernelscopeError } from '../../core/errors';
import { PROTOCOL_VERSION } from '../../core/protocol/engine';
import { openChannel, REPLY_DESCRIPTOR, type Channel } from './channel';

const KEPT_LOG_CHARACTERS = 2000;
const QUOTED_LOG_LINES = 3;
const END_GRACE_MS = 2000;

export interface ChildCommand {
  command: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** It answers on `REPLY_DESCRIPTOR`, since native code in it prints to standard output. */
  ownPipe?: boolean;
}

/** The first call on every channel. */
export interface Handshake {
  protocolVersion(): Promise<number>;
}

export const handshake: Handshake = { protocolVersion: () => Promise.resolve(PROTOCOL_VERSION) };

/** A child process and the calls that it serves. When it ends, every pending call rejects. */
export class Child<Remote extends object> {
  readonly remote: Channel<Remote & Handshake>;
  /** Settles when the child has answered with the protocol's version. */
  readonly ready: Promise<void>;
  readonly #process: ChildProcessWithoutNullStreams;
  #log = '';

  /** `role` names the child in errors, as in "The GPU runner". */
  constructor(
    readonly role: string,
    { command, args, env, ownPipe }: ChildCommand,
    local: object,
  ) {
    const stdio = Array<'pipe'>(ownPipe ? REPLY_DESCRIPTOR + 1 : 3).fill('pipe');
    const child = spawn(command, args, { env, stdio, windowsHide: true });
    this.#process = child;
    const replies = ownPipe ? (child.stdio[REPLY_DESCRIPTOR] as Readable) : child.stdout;
    this.remote = openChannel(replies, child.stdin, local);
    for (const log of ownPipe ? [child.stdout, child.stderr] : [child.stderr]) {
      log.setEncoding('utf8').on('data', (text: string) => {
        this.#log = (this.#log + text).slice(-KEPT_LOG_CHARACTERS);
      });
    }
    // A broken pipe is followed by `close`, which knows more.
    child.stdin.on('error', () => undefined);
    replies.on('error', (error) => this.#fail(`broke the protocol: ${error.message}`));
    child.on('error', (error) => this.#fail(`could not start: ${error.message}`));
    child.on('close', (code, signal) =>
      this.#fail(`ended (${signal ?? `exit code ${String(code)}`})`),
    );
    this.ready = this.#greet();
  }

  get alive(): boolean {
    return !this.remote.$closed;
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  /** Ends the child at once. Pending calls reject with `reason`. */
  kill(reason: Error): void {
    if (this.alive) {
      void this.remote.$rejectPendingCalls(({ reject }) => reject(reason));
      this.remote.$close();
    }
    this.#process.kill('SIGKILL');
  }

  /** Closes the child's input, at which it cleans up and exits. One that does not is killed with `reason`. */
  async end(reason: Error): Promise<void> {
    if (!this.alive) return;
    const closed = new Promise((resolve) => this.#process.once('close', resolve));
    const deadline = setTimeout(() => this.kill(reason), END_GRACE_MS);
    this.#process.stdin.end();
    await closed;
    clearTimeout(deadline);
  }

  async #greet(): Promise<void> {
    const version = await (this.remote as Channel<Handshake>).protocolVersion();
    if (version === PROTOCOL_VERSION) return;
    const message = `${this.role} speaks protocol ${version}, and this program speaks ${PROTOCOL_VERSION}. Install the same version of Kernelscope on both sides.`;
    const error = new KernelscopeError({ kind: 'device', message });
    this.kill(error);
    throw error;
  }

  #fail(what: string): void {
    const log = this.#log.split('\n').filter((line) => line.trim() && !line.startsWith('Warning:'));
    const message = [`${this.role} ${what}.`, ...log.slice(-QUOTED_LOG_LINES)].join(' ');
    this.kill(new KernelscopeError({ kind: 'device', message }));
  }
}
