import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { TileWorkers } from '../../core/compare/measure';
import type { Job, Outliers } from '../../core/compare/scanner';
import type { Survey } from '../../core/compare/survey';
import { elementCount, type Tensor } from '../../core/tensor/tensor';
import type { Service } from './context';
import { entryPath } from './installation';
import { runTask, type PortableTensor, type TaskMessage, type ThreadMessage } from './tile-tasks';
import type { TileResult, TileTask } from './tile-tasks';

/** Past this many, the memory bus is the limit. */
const MAX_THREADS = 8;
/** A thread takes about as long to start as this many elements take to compare. */
const ELEMENTS_PER_THREAD = 1 << 24;
/** A second task keeps a thread busy while the main one is deep in a tile of its own. */
const TASKS_PER_THREAD = 2;

interface Waiting {
  job: Job;
  task: TileTask;
  signal?: AbortSignal;
  /** Unset where only this thread can read the tensors. */
  message?: TaskMessage;
  settle(result: Promise<TileResult>): void;
}

interface Thread {
  worker: Worker;
  isReady: boolean;
  tasks: Waiting[];
}

function portable({ source: { region }, ...view }: Tensor): PortableTensor | undefined {
  return region && { ...view, path: region.path, byteOffset: view.byteOffset + region.offset };
}

function portablePair({ got, ref, marks, magnitude }: Job['pair']) {
  const sides = { got: portable(got), ref: portable(ref) };
  return sides.got && sides.ref && !marks && !magnitude
    ? { got: sides.got, ref: sides.ref }
    : undefined;
}

/** Shares the tiles of comparisons between the main thread and workers that start on demand. */
export class CompareThreads implements Service {
  readonly #count = Math.max(
    1,
    Math.floor(Number(process.env.KERNELSCOPE_THREADS)) ||
      Math.min(availableParallelism(), MAX_THREADS),
  );
  readonly #threads: Thread[] = [];
  readonly #queue: Waiting[] = [];
  #isBusy = false;

  /** How many tasks keep every thread busy. */
  get appetite(): number {
    return 1 + (TASKS_PER_THREAD + 1) * this.#threads.length;
  }

  /** Starts as many threads as these pairs can keep busy. */
  prepare(pairs: Job['pair'][]): void {
    const elements = pairs
      .filter(portablePair)
      .reduce((sum, { ref }) => sum + elementCount(ref.shape), 0);
    this.expect(elements);
  }

  expect(elements: number): void {
    const wanted = Math.min(this.#count - 1, Math.floor(elements / ELEMENTS_PER_THREAD));
    while (this.#threads.length < wanted) this.#threads.push(this.#start());
  }

  workersFor(job: Job, signal?: AbortSignal): TileWorkers {
    return {
      surveys: (tiles) =>
        this.#inOrder<Survey>(
          job,
          tiles.map((survey) => ({ survey })),
          signal,
        ),
      outliers: (all) =>
        this.#inOrder<Outliers>(
          job,
          all.map((outliers) => ({ outliers })),
          signal,
        ),
    };
  }

  /** Ending a thread is not awaited, as that would delay every large `diff`. */
  close(): void {
    for (const { worker } of this.#threads) void worker.terminate();
  }

  async *#inOrder<T extends TileResult>(job: Job, tasks: TileTask[], signal?: AbortSignal) {
    const { pair, ...settings } = job;
    const sides = this.#threads.length > 0 ? portablePair(pair) : undefined;
    if (!sides) {
      for (const [at, task] of tasks.entries()) {
        // Lets a Stop through, which tensors in memory would not.
        if (at > 0) await setImmediate();
        yield (await runTask(job, task, signal)) as T;
      }
      return;
    }
    const ahead: Promise<TileResult>[] = [];
    for (const task of tasks) {
      signal?.throwIfAborted();
      const result = new Promise<TileResult>((settle) => {
        this.#queue.push({ job, task, signal, settle, message: { job: settings, ...sides, task } });
      });
      result.catch(() => undefined);
      ahead.push(result);
      this.#dispatch();
      if (ahead.length > 2 * this.appetite) yield (await ahead.shift()) as T;
    }
    for (const result of ahead) yield (await result) as T;
    // Other threads opened the files anew. This read fails if one has changed since it was listed.
    for (const { source } of [pair.got, pair.ref]) await source.readInto(new Uint8Array(), 0);
  }

  #dispatch(): void {
    for (const { worker, isReady, tasks } of this.#threads) {
      while (isReady && tasks.length < TASKS_PER_THREAD && this.#queue.at(0)?.message) {
        const [next] = this.#queue.splice(0, 1);
        tasks.push(next);
        worker.ref();
        worker.postMessage(next.message);
      }
    }
    if (!this.#isBusy && this.#queue.length > 0) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    await setImmediate();
    const next = this.#queue.shift();
    if (next) {
      const result = runTask(next.job, next.task, next.signal);
      next.settle(result);
      await result.catch(() => undefined);
    }
    this.#isBusy = false;
    this.#dispatch();
  }

  #start(): Thread {
    const worker = new Worker(entryPath('compare-thread'));
    const thread: Thread = { worker, isReady: false, tasks: [] };
    const takeBack = (tasks: Waiting[]): void => {
      this.#queue.unshift(...tasks.map((task) => ({ ...task, message: undefined })));
    };
    worker.on('message', (message: ThreadMessage) => {
      if ('ready' in message) thread.isReady = true;
      else if ('failed' in message) takeBack(thread.tasks.splice(0, 1));
      else thread.tasks.shift()?.settle(Promise.resolve(message.result));
      if (thread.tasks.length === 0) worker.unref();
      this.#dispatch();
    });
    // Losing a thread costs only speed.
    worker.on('error', () => undefined);
    worker.on('exit', () => {
      thread.isReady = false;
      takeBack(thread.tasks.splice(0));
      this.#dispatch();
    });
    worker.unref();
    return thread;
  }
}
