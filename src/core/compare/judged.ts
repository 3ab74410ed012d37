import type { Chunk, Scales } from './chunk';
import type { Measurement } from './measure';
import { Scanner } from './scanner';
import { overlap, type Block } from './tiles';
import type { VerdictVisitor } from './verdicts';

/** Questions about one tile come in runs, and its means may cost a pass over it. */
let recent: Scales | undefined;

/** The parts of these blocks in each tile, with that tile's means. */
async function* partsByTile(
  { margins, isDistribution }: Measurement,
  scanner: Scanner,
  blocks: Block[],
): AsyncGenerator<[Scales, Block[]]> {
  for (const { tile } of margins.tiles) {
    const parts = blocks.flatMap((block) => overlap(tile, block) ?? []);
    if (parts.length === 0) continue;
    const scales =
      recent?.tile === tile ? recent : await scanner.complete(margins.scales(tile, isDistribution));
    recent = scales;
    yield [scales, parts];
  }
}

/** Goes through parts of a measured pair with every rule applied. Each chunk replaces the last. */
export async function* judgedChunks(
  measurement: Measurement,
  blocks: Block[],
  signal?: AbortSignal,
): AsyncGenerator<Chunk> {
  const scanner = new Scanner(measurement.job, signal);
  for await (const [scales, parts] of partsByTile(measurement, scanner, blocks))
    yield* scanner.judged(scales, parts);
}

/** The same, several times faster, for a caller that needs no values. */
export async function visitVerdicts(
  measurement: Measurement,
  blocks: Block[],
  visit: VerdictVisitor,
  signal?: AbortSignal,
): Promise<void> {
  const scanner = new Scanner(measurement.job, signal);
  for await (const [scales, parts] of partsByTile(measurement, scanner, blocks))
    await scanner.visitVerdicts(scales, parts, visit);
}
