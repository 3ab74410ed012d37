const KEPT_RUNS = 8;
const LARGE_BYTES = 1 << 16;

let currentRun = 0;

/** Ages everything that a `Recent` holds. */
export function startRun(): void {
  currentRun++;
}

interface Held<T> {
  item: T;
  bytes: number;
  lasting: boolean;
  lastUsed: number;
}

/**
 * Keeps what the last few runs used, so that memory stays flat over any number of edits. Large
 * inputs are slow to get back and no edit replaces them, so they stay until the budget is spent.
 */
export class Recent<T> {
  readonly #held = new Map<string, Held<T>>();

  constructor(readonly budgetBytes: number) {}

  get(key: string): T | undefined {
    const held = this.#held.get(key);
    if (held) held.lastUsed = currentRun;
    return held?.item;
  }

  set(key: string, item: T, bytes = 0, isInput = false): void {
    this.#held.set(key, {
      item,
      bytes,
      lasting: isInput && bytes >= LARGE_BYTES,
      lastUsed: currentRun,
    });
  }

  /** Drops what is old or over the budget, and gives those keys. */
  sweep(inUse: ReadonlySet<string> = new Set()): string[] {
    const dropped: string[] = [];
    let keptBytes = 0;
    const newestFirst = [...this.#held].reverse().sort(([, a], [, b]) => b.lastUsed - a.lastUsed);
    for (const [key, { bytes, lasting, lastUsed }] of newestFirst) {
      const isStale = !lasting && currentRun - lastUsed > KEPT_RUNS;
      if (inUse.has(key) || (!isStale && keptBytes + bytes <= this.budgetBytes)) keptBytes += bytes;
      else dropped.push(key);
    }
    for (const key of dropped) this.#held.delete(key);
    return dropped;
  }
}
