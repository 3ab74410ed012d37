import { assemblyInstance } from '../assembly-instance';
import { BATCH_ELEMENTS } from '../compare/simd';
import type { Verdicts } from '../compare/verdicts';
import binary from './ranks.as.ts?wasm';

/** The gap lets a vector overrun the deltas. */
const STATES_AT = 8 * BATCH_ELEMENTS + 16;
export const EXPONENT_BITS = 12;
/** That of an error from 1 to 2. */
export const UNIT_EXPONENT = 1024;

interface Exports {
  memory: { buffer: ArrayBuffer };
  rank(deltas: number, states: number, length: number): void;
}

let wasm: Exports | undefined;

/**
 * One number for each element, which is higher for a worse state and then for a larger error, so
 * that finding the worst takes one comparison. The next call overwrites them.
 */
export function ranksOf({ deltas, states }: Verdicts): Float64Array {
  wasm ??= assemblyInstance(binary, STATES_AT + BATCH_ELEMENTS + 16) as Exports;
  const ranks = new Float64Array(wasm.memory.buffer, 0, deltas.length);
  ranks.set(deltas);
  new Uint8Array(wasm.memory.buffer, STATES_AT).set(states);
  wasm.rank(0, STATES_AT, deltas.length);
  return ranks;
}

/** Counts ranks by their state and exponent, at `state << EXPONENT_BITS | exponent`. */
export function countRanks(ranks: Float64Array, counts: Float64Array): void {
  const halves = new Uint16Array(ranks.buffer, ranks.byteOffset, 4 * ranks.length);
  for (let at = 3; at < halves.length; at += 4) counts[halves[at]]++;
}
