import { getPriority, setPriority } from 'node:os';
import { finished } from 'node:stream/promises';
import type { EngineEvents } from '../../../core/protocol/engine';
import { createEngine } from '../../engine';
import { EngineContext } from '../../engine/context';
import { Mirror } from '../../engine/remote/mirror';
import { withRouting } from '../../engine/remote/routing';
import { openStandardChannel } from '../../rpc/channel';
import { handshake } from '../../rpc/child';
import { withParcels } from '../../rpc/parcels';
import { EXIT_CODES, type CommandAction } from '../command';

const PROGRESS_PAUSE_MS = 80;
/** Half the usual share of a busy core. With much less, a build in the background would stall runs. */
const WINDOW_NICENESS = 3;

interface ServeFlags {
  mirror?: boolean;
  window?: boolean;
}

const serve: CommandAction<ServeFlags> = async (_, __, { mirror, window }) => {
  // A software adapter takes every core. The runner inherits this, so the window still gets its turn.
  if (window) setPriority(Math.max(getPriority(), WINDOW_NICENESS));
  let progressAtMs = -Infinity;
  const context: EngineContext = new EngineContext({
    progress(update) {
      // Thousands of small tensors would otherwise send a message each.
      const isRecent = performance.now() - progressAtMs < PROGRESS_PAUSE_MS;
      if (isRecent && update.done < update.total) return;
      progressAtMs = performance.now();
      void front.progress.asEvent(update);
    },
  });
  const engine = createEngine(context);
  const served = mirror
    ? { ...engine, ...context.service(Mirror).api }
    : withRouting(context, engine);
  const front = openStandardChannel<EngineEvents>({
    ...handshake,
    ...(window ? withParcels(served) : served),
  });
  // The end of an ssh session may come as a signal or a broken pipe, and must still clean up.
  const end = (): void => void process.stdin.destroy();
  for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, end);
  process.stdout.on('error', end);
  try {
    await finished(process.stdin).catch(() => undefined);
  } finally {
    await context.close();
  }
  return { exitCode: EXIT_CODES.pass, json: null, text: () => '' };
};

export default serve;
