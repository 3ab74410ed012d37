import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { contentKey } from '../../../core/case/graph';
import type { ModuleCall } from '../../../core/case/host';
import { fileName, InputError, KernelscopeError } from '../../../core/errors';
import { readBytes } from '../../../core/tensor/read';
import { memoryTensor, type Tensor } from '../../../core/tensor/tensor';
import type { Service } from '../context';
import type { Deadline } from '../gpu/runner';
import { entryPath } from '../installation';
import type { TextSnapshot } from '../text-snapshot';
import { timerMs } from '../timer';
import type { ModuleTexts, PlainTensor, WorkerReply, WorkerRequest } from './messages';

const WORKER_HEAP_MB = 4096;

/** Runs the TypeScript modules of cases, in a worker that a timeout or Stop can end. */
export class Modules implements Service {
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #texts = new Map<string, ModuleTexts>();
  /** What a module's functions have imported as they ran, which loading it does not show. */
  readonly #lateImports = new Map<string, Set<string>>();

  /** Gives a key of the module's text and of all that it imports. */
  async load(file: string, snapshot: TextSnapshot, deadline: Deadline): Promise<string> {
    let texts = this.#texts.get(file);
    if (!texts || Object.entries(texts).some(([path, known]) => snapshot.version(path) !== known)) {
      ({ texts } = await this.#ask({ file }, snapshot, deadline));
      this.#texts.set(file, texts);
    }
    const paths = new Set([...Object.keys(texts), ...(this.#lateImports.get(file) ?? [])]);
    return contentKey([...paths].sort().map((path) => [path, snapshot.version(path)]));
  }

  async call(
    { file, inputs, ...call }: ModuleCall,
    snapshot: TextSnapshot,
    deadline: Deadline,
  ): Promise<Tensor> {
    const plain: Record<string, PlainTensor> = {};
    // A copy, since posting a view would send the whole buffer behind it.
    for (const [name, tensor] of Object.entries(inputs))
      plain[name] = {
        dtype: tensor.dtype,
        shape: tensor.shape,
        bytes: new Uint8Array(await readBytes(tensor)),
      };
    const request = { file, call: { ...call, inputs: plain } };
    const { result } = await this.#ask(request, snapshot, deadline);
    if (!result) throw new InputError({ file, problem: `${call.exported} gave no result` });
    return memoryTensor(call.exported, result.dtype, result.shape, result.bytes);
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(entryPath('module-worker'), {
      stdout: true,
      resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB },
    });
    // Standard output belongs to the report or the protocol.
    worker.stdout.pipe(process.stderr, { end: false });
    worker.on('error', () => undefined);
    worker.on('exit', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    return worker;
  }

  async #ask(
    { file, call }: Omit<WorkerRequest, 'unsaved'>,
    snapshot: TextSnapshot,
    deadline: Deadline,
  ): Promise<{ texts: ModuleTexts; result?: PlainTensor }> {
    const read = snapshot.paths.map((path) => [path, snapshot.readText(path) ?? ''] as const);
    const unsaved = { ...snapshot.unsaved, ...Object.fromEntries(read) };
    const reply = this.#queue.then(() => this.#exchange({ file, call, unsaved }, deadline));
    this.#queue = reply.then(
      () => undefined,
      () => undefined,
    );
    const answer = await reply;
    for (const path of Object.keys(answer.texts)) {
      // Read here too, so that the run lists them among its files, even if it ends in an error.
      snapshot.readText(path);
      if (call && !(path in (this.#texts.get(file) ?? {})))
        this.#lateImports.set(file, (this.#lateImports.get(file) ?? new Set<string>()).add(path));
    }
    if (!('problem' in answer)) return answer;
    throw new InputError({ ...answer.location, place: call?.exported, problem: answer.problem });
  }

  async #exchange(
    request: WorkerRequest,
    { signal, timeoutSeconds }: Deadline,
  ): Promise<WorkerReply> {
    signal.throwIfAborted();
    const worker = (this.#worker ??= this.#start());
    const { file, call } = request;
    const stop = new AbortController();
    const message = `${fileName(file)}${call ? `#${call.exported}` : ''} did not finish within ${timeoutSeconds} s, and was stopped.`;
    const timeout = setTimeout(
      () => stop.abort(new KernelscopeError({ kind: 'timeout', message, file })),
      timerMs(timeoutSeconds),
    );
    const onAbort = (): void => stop.abort(signal.reason);
    const onExit = (): void =>
      stop.abort(new InputError({ file, problem: 'the module ended its worker' }));
    signal.addEventListener('abort', onAbort);
    worker.once('exit', onExit);
    try {
      worker.postMessage(
        request,
        Object.values(call?.inputs ?? {}).map(({ bytes }) => bytes.buffer as ArrayBuffer),
      );
      const [reply] = (await once(worker, 'message', { signal: stop.signal })) as [WorkerReply];
      return reply;
    } catch (error) {
      const reason: unknown = stop.signal.reason;
      await this.close();
      throw reason instanceof Error
        ? reason
        : new InputError({ file, problem: (error as Error).message });
    } finally {
      clearTimeout(timeout);
      signal.removeEventListener('abort', onAbort);
      worker.off('exit', onExit);
    }
  }
}
