import { finished } from 'node:stream/promises';
import type { EngineEvents } from '../../../core/protocol/engine';
import { createEngine } from '../../engine';
import { EngineContext } from '../../engine/context';
import { openStandardChannel } from '../../rpc/channel';
import { handshake } from '../../rpc/child';
import { EXIT_CODES, type CommandAction } from '../command';

const serve: CommandAction<object> = async () => {
  const context: EngineContext = new EngineContext({
    progress: (update) => void front.progress.asEvent(update),
  });
  const front = openStandardChannel<EngineEvents>({ ...handshake, ...createEngine(context) });
  try {
    await finished(process.stdin);
  } finally {
    await context.close();
  }
  return { exitCode: EXIT_CODES.pass, json: null, text: () => '' };
};

export default serve;
