import type { Chunk, Scales } from './chunk';
import type { Measurement } from './measure';
import { Scanner } from './scanner';
import { overlap, type Block } from './tiles';

/** Questions about one tile come in runs, and its means may cost a pass over it. */
let recent: Scales | undefined;

/** Goes through parts of a measured pair with every rule applied. Each chunk replaces the last. */
export async function* judgedChunks(
  { job, margins, isDistribution }: Measurement,
  blocks: Block[],
  signal?: AbortSignal,
): AsyncGenerator<Chunk> {
  const scanner = new Scanner(job, signal);
  for (const { tile } of margins.tiles) {
    const parts = blocks.flatMap((block) => overlap(tile, block) ?? []);
    if (parts.length === 0) continue;
    const scales =
      recent?.tile === tile ? recent : await scanner.complete(margins.scales(tile, isDistribution));
    recent = scales;
    yield* scanner.judged(scales, parts);
  }
}
