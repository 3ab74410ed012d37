import type { Command } from 'commander';
import type { Engine } from '../../core/protocol/engine';
import type { EngineContext } from '../engine/context';

export interface RemoteFlags {
  remote?: string;
}

export const withRemoteFlag = (command: Command): Command =>
  command.option('--remote <HOST>', 'do the work on another machine, through ssh');

/** The part of the engine that a command needs: here, or on the host that `--remote` names. */
export async function engineFor<Api extends Partial<Engine>>(
  context: EngineContext,
  { remote }: RemoteFlags,
  local: (context: EngineContext) => Api,
): Promise<Api> {
  if (remote === undefined) return local(context);
  const { Remotes } = await import('../engine/remote');
  return context.service(Remotes).engine(remote) as Api;
}
