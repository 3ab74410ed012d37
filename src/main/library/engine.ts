import { EngineContext } from '../engine/context';

/** Long enough to keep the device warm from one test to the next. */
const IDLE_MS = 1000;

let context = new EngineContext();
let calls = 0;
let idle: NodeJS.Timeout | undefined;

/** Ends the GPU runner and the threads at once. A later call starts them again. */
export async function close(): Promise<void> {
  clearTimeout(idle);
  const closing = context;
  context = new EngineContext();
  await closing.close();
}

/** The engine closes by itself when it is idle, so that it never keeps a program from ending. */
export async function withEngine<T>(job: (context: EngineContext) => Promise<T>): Promise<T> {
  clearTimeout(idle);
  calls++;
  try {
    return await job(context);
  } finally {
    if (--calls === 0) idle = setTimeout(() => void close(), IDLE_MS);
  }
}
