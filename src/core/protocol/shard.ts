/** One of `count` equal parts of a job. `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Deals the items out in turn, so that neighbours, which cost alike, go to different machines. */
export const inShard = <T>(items: readonly T[], shard: Shard = { index: 1, count: 1 }): T[] =>
  items.filter((_, at) => at % shard.count === shard.index - 1);
