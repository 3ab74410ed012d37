import { EFFECTS, leavesWatched } from './store-log';

/** WGSL for what an atomic built-in did, from its result `$value` and its operands `$m0` and `$m1`. */
export interface AtomicOutcome {
  before?: string;
  after: string;
  /** What it stored, or would have. */
  offered: string;
  effect: (start: string) => string;
  /** Any of several such operations may be the one that completes a value. */
  accumulates?: boolean;
}

const STORED = `${EFFECTS.stored}u`;

const effectOf = (before: string, after: string, start: string): string =>
  `select(${STORED}, ${EFFECTS.unchanged}u, ${leavesWatched(before, after, start)})`;

const combining = (after: string): AtomicOutcome => ({
  before: '$value',
  after,
  offered: after,
  effect: (start) => effectOf('$value', after, start),
});

const accumulating = (operator: string): AtomicOutcome => ({
  ...combining(`($value ${operator} $m0)`),
  accumulates: true,
});

export const ATOMIC_OUTCOMES: Partial<Record<string, AtomicOutcome>> = {
  atomicStore: { after: '$m0', offered: '$m0', effect: () => STORED },
  atomicExchange: { before: '$value', after: '$m0', offered: '$m0', effect: () => STORED },
  atomicAdd: accumulating('+'),
  atomicSub: accumulating('-'),
  atomicMax: combining('max($value, $m0)'),
  atomicMin: combining('min($value, $m0)'),
  atomicAnd: accumulating('&'),
  atomicOr: accumulating('|'),
  atomicXor: accumulating('^'),
  atomicCompareExchangeWeak: {
    before: '$value.old_value',
    after: 'select($value.old_value, $m1, $value.exchanged)',
    offered: '$m1',
    effect: (start) =>
      `select(${EFFECTS.refused}u, ${effectOf('$m0', '$m1', start)}, $value.exchanged)`,
  },
};
