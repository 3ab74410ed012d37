import { Socket } from 'node:net';
import type { RunnerApi, RunnerEvents } from '../../core/protocol/runner';
import { openChannel, REPLY_DESCRIPTOR } from '../rpc/channel';
import { handshake } from '../rpc/child';
import { Gpu, openAdapter } from './gpu';
import { executePlan } from './execute';
import { timePlan } from './time';

let opened: Gpu | undefined;

function gpu(): Gpu {
  if (!opened) throw new Error('The device is not open.');
  return opened;
}

const api: RunnerApi = {
  async open(flags) {
    const found = await openAdapter(flags);
    opened = found && new Gpu(found.device);
    return found?.details ?? null;
  },
  compile: (pipeline) => gpu().compile(pipeline),
  validate: (text) => gpu().validate(text),
  upload: (key, size, offset, bytes) => gpu().upload(key, size, offset, bytes),
  release(keys) {
    gpu().release(keys);
    return Promise.resolve();
  },
  async execute(plan) {
    const reads = await executePlan(gpu(), plan, (n) => void engine.finishedBatches.asEvent(n));
    // Once the reply has gone out.
    setImmediate(() => replies.write('', () => gpu().spares.trim()));
    return reads;
  },
  time: (plan) => timePlan(gpu(), plan, (count) => void engine.finishedBatches.asEvent(count)),
};

const replies = new Socket({ fd: REPLY_DESCRIPTOR, readable: false });
const engine = openChannel<RunnerEvents>(process.stdin, replies, { ...handshake, ...api });

// An orderly exit would wait for the device, which an endless shader never gives back.
const die = (): boolean => process.kill(process.pid, 'SIGKILL');
process.stdin.on('close', die);
replies.on('error', die);
