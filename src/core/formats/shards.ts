import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { isRecord, readHeader, tensorPlace } from './checks';
import { memberNotes } from './member-notes';
import type { Entry, FormatHost, Listing } from './reader';
import { parseObject, recordedOrder } from './safetensors';

export const isShardIndex = (head: Uint8Array, name: string): boolean =>
  /\.json$/i.test(name) &&
  (/\.index\.json$/i.test(name) || String.fromCharCode(...head).includes('"weight_map"'));

/** The index that lists which shard holds each tensor. Shards are safetensors or PyTorch files. */
export async function listShards(
  source: ByteSource,
  host: FormatHost,
  listShard: (shard: ByteSource) => Promise<Listing>,
): Promise<Listing> {
  const { weight_map: map, metadata } = parseObject(
    source,
    await readHeader(source, 0, source.size),
  );
  const places = isRecord(map) ? Object.entries(map) : [];
  const isFileName = (file: unknown): file is string =>
    typeof file === 'string' && /^[^\\/:\0]+$/.test(file);
  const files = places.map(([, file]) => file);
  if (places.length === 0 || !files.every(isFileName)) {
    const expected = 'a "weight_map" from tensor names to files in the same folder';
    throw new InputError({ file: source.name, expected });
  }
  const shards = new Map<string, Listing>();
  for (const file of new Set(files)) shards.set(file, await listShard(await host.sibling(file)));
  const held = new Map<string, unknown>();
  for (const [file, shard] of shards) for (const { name } of shard.entries) held.set(name, file);
  for (const [name, file] of places) {
    if (held.get(name) === file) continue;
    const problem = `it is not in "${file as string}", or not only there`;
    throw new InputError({ file: source.name, place: tensorPlace(name), problem });
  }
  const listings = [...shards.values()];
  return {
    format: `sharded ${listings[0].format}`,
    entries: listings.flatMap(({ entries }): Entry[] => entries),
    notes: memberNotes([...shards].map(([file, { notes }]) => [file, notes])),
    runOrder: recordedOrder(metadata) ?? listings.flatMap(({ runOrder = [] }) => runOrder),
  };
}
