import { finished } from 'node:stream/promises';
import type { EngineEvents } from '../../../core/protocol/engine';
import { createEngine } from '../../engine';
import { EngineContext } from '../../engine/context';
import { Mirror } from '../../engine/remote/mirror';
import { withRouting } from '../../engine/remote/routing';
import { openStandardChannel } from '../../rpc/channel';
import { handshake } from '../../rpc/child';
import { EXIT_CODES, type CommandAction } from '../command';

const serve: CommandAction<{ mirror?: boolean }> = async (_, __, { mirror }) => {
  const context: EngineContext = new EngineContext({
    progress: (update) => void front.progress.asEvent(update),
  });
  const engine = createEngine(context);
  const served = mirror
    ? { ...engine, ...context.service(Mirror).api }
    : withRouting(context, engine);
  const front = openStandardChannel<EngineEvents>({ ...handshake, ...served });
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
