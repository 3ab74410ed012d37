import type { Chunk } from './chunk';
import type { Measurement } from './measure';
import { Scanner } from './scanner';
import { overlap, type Block } from './tiles';

/** Goes through parts of a measured pair with every rule applied. Each chunk replaces the last. */
export async function* judgedChunks(
  { job, margins, isDistribution }: Measurement,
  blocks: Block[],
  signal?: AbortSignal,
): AsyncGenerator<Chunk> {
  const scanner = new Scanner(job, signal);
  for (const { tile } of margins.tiles) {
    const parts = blocks.flatMap((block) => overlap(tile, block) ?? []);
    if (parts.length > 0) yield* scanner.judged(margins.scales(tile, isDistribution), parts);
  }
}
