import type { Launch, Value } from './graph';

/** Host work, then launches that need nothing more from the host, on one adapter after another. */
export interface Wave {
  values: Value[];
  launches: Launch[];
}

export interface Schedule {
  waves: Wave[];
  /** The keys of launch outputs that the host, or a later wave, needs. */
  readBack: Set<string>;
}

const isLaunch = (node: Value | Launch): node is Launch => 'dispatches' in node;

export const adapterKey = ({ adapter }: Pick<Launch, 'adapter'>): string =>
  JSON.stringify([adapter.name, adapter.native, adapter.subgroupSize]);

/** Poison is made on the device, so a launch does not wait for it. */
function needsOf(node: Value | Launch): readonly (Value | Launch)[] {
  if (isLaunch(node))
    return [...node.buffers.values()].filter(({ source }) => source.kind !== 'poison');
  const { source } = node;
  return source.kind === 'host' ? source.inputs : source.kind === 'launch' ? [source.launch] : [];
}

/**
 * Orders the least work that gives the wanted values and launches. `isKnown` cuts the search off.
 * The walk uses no recursion, since state makes chains as long as steps times stages.
 */
export function schedule(
  wanted: readonly (Value | Launch)[],
  isKnown: (value: Value) => boolean,
): Schedule {
  const needed = new Map<string, Value | Launch>();
  const pending = [...wanted];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!isLaunch(node) && isKnown(node)) continue;
    // Of several nodes with one key, the first made comes before all that use any of them.
    const seen = needed.get(node.key);
    if (seen && seen.order <= node.order) continue;
    needed.set(node.key, node);
    pending.push(...needsOf(node));
  }

  const waveOf = new Map<string, number>();
  const waves: Wave[] = [];
  const readBack = new Set(wanted.map(({ key }) => key));
  for (const node of [...needed.values()].sort((a, b) => a.order - b.order)) {
    const needs = needsOf(node).filter(({ key }) => needed.has(key));
    const outputs = needs.flatMap((need) =>
      !isLaunch(need) && need.source.kind === 'launch'
        ? [{ key: need.key, launch: need.source.launch }]
        : [],
    );
    const leaving = outputs.filter(
      ({ launch }) => !isLaunch(node) || adapterKey(node) !== adapterKey(launch),
    );
    const waveAt = ({ key }: { key: string }): number => waveOf.get(key) ?? 0;
    const wave = Math.max(0, ...needs.map(waveAt), ...leaving.map((output) => waveAt(output) + 1));
    waveOf.set(node.key, wave);
    for (const output of outputs) if (waveAt(output) < wave) readBack.add(output.key);
    while (waves.length <= wave) waves.push({ values: [], launches: [] });
    if (isLaunch(node)) waves[wave].launches.push(node);
    else if (node.source.kind !== 'launch') waves[wave].values.push(node);
  }
  return { waves, readBack };
}
