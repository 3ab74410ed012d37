import { InputError } from '../errors';
import { countOf } from './number-text';

/** One of `count` equal parts of a job. `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/**
 * Deals the items out in turn, so that neighbours, which cost alike, go to different machines.
 * A shard with nothing in it is refused, since it would pass without a check.
 */
export function inShard<T>(items: readonly T[], shard: Shard | undefined, noun: string): T[] {
  if (!shard) return [...items];
  const { index, count } = shard;
  if (index <= items.length) return items.filter((_, at) => at % count === index - 1);
  throw new InputError({
    problem: `Shard ${index}/${count} is empty, with ${countOf(items.length, noun)} in all`,
    remedy: 'Use fewer shards.',
  });
}
