import { parentPort } from 'node:worker_threads';
import type { Tensor } from '../../core/tensor/tensor';
import { FileSources } from './file-source';
import { runTask, type PortableTensor, type TaskMessage, type ThreadMessage } from './tile-tasks';

const files = new FileSources();
const reply = (message: ThreadMessage): void => parentPort?.postMessage(message);

const open = async ({ path, ...view }: PortableTensor): Promise<Tensor> => ({
  ...view,
  source: await files.open(path),
});

async function answer({ job, got, ref, task }: TaskMessage): Promise<void> {
  try {
    const pair = { got: await open(got), ref: await open(ref), limits: {} };
    reply({ result: await runTask({ ...job, pair }, task) });
  } catch {
    // The main thread does the task again, and so gets the error with all that it knows.
    reply({ failed: true });
  }
}

let turn = Promise.resolve();
parentPort?.on('message', (message: TaskMessage) => {
  turn = turn.then(() => answer(message));
});
reply({ ready: true });
