import { LRUCache } from 'lru-cache';
import type { Engine } from '../../../core/protocol/engine';
import type { EngineContext } from '../context';
import { Remotes } from '.';
import { hostsIn, valuesUnder } from './plain-data';

type Method = (...args: unknown[]) => Promise<unknown>;

const KEPT_RUN_IDS = 256;

/** Sends a call to the host that its adapter names, or that made its run. Others stay here. */
export function withRouting(context: EngineContext, local: Engine): Engine {
  const remotes = context.service(Remotes);
  const hostsOfRuns = new LRUCache<string, string>({ max: KEPT_RUN_IDS });

  const hostOf = (args: unknown[]): string | undefined =>
    [
      ...hostsIn(args),
      ...[...args, ...valuesUnder(args, 'runId')].map(
        (id) => typeof id === 'string' && hostsOfRuns.get(id),
      ),
    ].find((host) => typeof host === 'string');

  async function callRemote(host: string, name: string, args: unknown[]): Promise<unknown> {
    const answer = await remotes.call(host, name, args);
    for (const id of valuesUnder(answer, 'runId')) if (id) hostsOfRuns.set(id as string, host);
    return answer;
  }

  const routed = Object.entries(local as unknown as Record<string, Method>).map(
    ([name, method]): [string, Method] => [
      name,
      (...args) => {
        // The repository is here, wherever the case runs.
        const host = name === 'committedKernel' ? undefined : hostOf(args);
        return host === undefined ? method(...args) : callRemote(host, name, args);
      },
    ],
  );
  return {
    ...(Object.fromEntries(routed) as unknown as Engine),
    async stop(...args) {
      const everywhere = remotes.hosts.map((host) => remotes.call(host, 'stop', args));
      await Promise.all([local.stop(...args), ...everywhere]);
    },
  };
}
