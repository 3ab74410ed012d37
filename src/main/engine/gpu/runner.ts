import { constants, setPriority } from 'node:os';
import { DTYPES } from '../../../core/dtypes';
import { KernelscopeError } from '../../../core/errors';
import type { Finding } from '../../../core/protocol/result';
import type { AdapterDetails } from '../../../core/protocol/run';
import type {
  CompileMessage,
  PipelineSpec,
  RunnerApi,
  RunnerEvents,
} from '../../../core/protocol/runner';
import { readBytes } from '../../../core/tensor/read';
import { byteLength, elementCount, type Tensor } from '../../../core/tensor/tensor';
import { Child } from '../../rpc/child';
import { entryPath } from '../installation';
import { Interruption } from '../lanes';
import { Recent } from '../recent';
import { timerMs } from '../timer';
import type { Candidate } from './discovery';

const START_TIMEOUT_MS = 30_000;
const RESIDENT_BUDGET_BYTES = 2 ** 31;
const UPLOAD_CHUNK_BYTES = 8 << 20;
/** Work that a newer edit supersedes may finish if it is quick, which keeps the device warm. */
const SUPERSEDED_GRACE_MS = 300;

export interface Deadline {
  signal: AbortSignal;
  /** For each compilation and each stage. */
  timeoutSeconds: number;
}

export interface ResidentInput {
  tensor: Tensor;
  /** False for a kernel's output, which the next edit makes useless. */
  isInput: boolean;
}

const SOFTWARE_IDS = [
  [/llvmpipe/i, 'lavapipe'],
  [/swiftshader/i, 'swiftshader'],
] as const;

/** One GPU child, and the record of what it holds. Killing it loses nothing but that. */
export class Runner {
  readonly #residents = new Recent<true>(RESIDENT_BUDGET_BYTES);
  readonly #pipelines = new Recent<true>(Infinity);

  private constructor(
    readonly child: Child<RunnerApi>,
    readonly events: RunnerEvents,
    readonly adapter: AdapterDetails,
  ) {}

  /** Undefined where the candidate's drivers give no adapter, crash or hang. */
  static async start({ env, flags }: Candidate, inBackground = false): Promise<Runner | undefined> {
    const events: RunnerEvents = { finishedBatches: () => undefined };
    const command = {
      command: process.execPath,
      args: ['--expose-gc', entryPath('runner')],
      // It opens no connection, and Node would read the certificates before anything else.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
      ownPipe: true,
    };
    const child = new Child<RunnerApi>('The GPU runner', command, events);
    if (inBackground && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
    const deadline = setTimeout(() => child.kill(new Error('It did not start.')), START_TIMEOUT_MS);
    const details = await child.ready
      .then(() => child.remote.open(flags).catch(() => null))
      .finally(() => clearTimeout(deadline));
    if (details) {
      const id = SOFTWARE_IDS.find(([pattern]) => pattern.test(details.name))?.[1] ?? details.name;
      return new Runner(child, events, { id, ...details });
    }
    child.kill(new Error('It has no adapter.'));
    return undefined;
  }

  close(): void {
    this.child.kill(new Interruption('stopped'));
  }

  /**
   * Makes a call that may never end. The runner is killed when the signal aborts, when a batch
   * outlasts the timeout, and after any error, since a device is not trusted again after one.
   */
  async watched<T>(
    { signal, timeoutSeconds }: Deadline,
    describe: (batch: number) => Omit<Finding, 'kind'>,
    call: (remote: RunnerApi) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    let batch = 0;
    const timeout = setTimeout(() => {
      const { message: what, ...where } = describe(batch);
      const message = `${what} did not finish within ${timeoutSeconds} s, and was stopped. Look for an endless loop, or raise the timeout.`;
      this.child.kill(new KernelscopeError({ kind: 'timeout', message, ...where }));
    }, timerMs(timeoutSeconds));
    this.events.finishedBatches = (count) => {
      batch = count;
      timeout.refresh();
    };
    let grace: NodeJS.Timeout | undefined;
    const abort = (): void => {
      const reason = signal.reason as Error;
      const isSuperseded = reason instanceof Interruption && reason.why === 'superseded';
      grace = setTimeout(() => this.child.kill(reason), isSuperseded ? SUPERSEDED_GRACE_MS : 0);
    };
    signal.addEventListener('abort', abort);
    try {
      return await call(this.child.remote);
    } catch (error) {
      this.child.kill(error as Error);
      throw error;
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(timeout);
      clearTimeout(grace);
      this.events.finishedBatches = () => undefined;
    }
  }

  async compile(
    pipeline: PipelineSpec,
    deadline: Deadline,
    where: Omit<Finding, 'kind'>,
  ): Promise<CompileMessage[]> {
    if (this.#pipelines.get(pipeline.key)) return [];
    const errors = await this.watched(
      deadline,
      () => where,
      (remote) => remote.compile(pipeline),
    );
    if (errors.length === 0) this.#pipelines.set(pipeline.key, true);
    return errors;
  }

  /** Sends the inputs that the device lacks, after dropping whatever has gone out of use. */
  async provide(
    inputs: ReadonlyMap<string, ResidentInput>,
    pipelines: ReadonlySet<string>,
    deadline: Deadline,
  ): Promise<void> {
    const missing = [...inputs].filter(([key]) => !this.#residents.get(key));
    const stale = [
      ...this.#residents.sweep(new Set(inputs.keys())),
      ...this.#pipelines.sweep(pipelines),
    ];
    if (stale.length > 0) await this.child.remote.release(stale);
    for (const [key, { tensor, isInput }] of missing) {
      try {
        await this.#upload(key, tensor, deadline);
      } catch (error) {
        if (this.child.alive) await this.child.remote.release([key]);
        throw error;
      }
      this.#residents.set(key, true, byteLength(tensor), isInput);
    }
  }

  async #upload(key: string, tensor: Tensor, deadline: Deadline): Promise<void> {
    const { blockElements, blockBytes } = DTYPES[tensor.dtype];
    const padded = (bytes: number): number => Math.ceil(bytes / 4) * 4;
    const chunkElements = Math.floor(UPLOAD_CHUNK_BYTES / blockBytes / 4) * 4 * blockElements;
    const count = elementCount(tensor.shape);
    const where = { message: `Sending "${tensor.name}" to the device` };
    for (let start = 0; start < count; start += chunkElements) {
      const length = Math.min(chunkElements, count - start);
      const bytes = new Uint8Array(padded(byteLength({ dtype: tensor.dtype, shape: [length] })));
      await readBytes(tensor, start, length, bytes);
      const offset = (start / blockElements) * blockBytes;
      await this.watched(
        deadline,
        () => where,
        (remote) => remote.upload(key, padded(byteLength(tensor)), offset, bytes),
      );
    }
  }
}
