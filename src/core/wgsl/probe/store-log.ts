import type { TypeLayout } from '../layout';
import { word, type Log, type RecordBuffer } from '../rewrite/records';
import { asked, type Launch, type Settings } from './settings';

/** `unchanged` is an atomic that left the watched bytes as they were, and `refused` a failed exchange. */
export const EFFECTS = { stored: 0, unchanged: 1, refused: 2 } as const;

/** One store to the watched bytes. */
export interface LoggedStore {
  site: number;
  visitId: number;
  group: number;
  local: number;
  effect: number;
  /** Otherwise it reaches the bytes only where the adapter clamps its indices. */
  isInBounds: boolean;
  /** What it has for the bytes. Unset where no one scalar of it covers them. */
  bits?: number;
}

/** Each invocation's stores are in their order. That of two invocations need not be the memory's. */
export interface LoggedStores {
  /** The latest that took effect within bounds. */
  stores: LoggedStore[];
  /** The latest that had the bits `held`, in bounds or not, and refused or not. */
  matches: LoggedStore[];
  /** The first of those that changed nothing, or that are out of bounds and have no bits. */
  others: LoggedStore[];
}

const LOG_WORDS = 2 ** 15;
/** Half of what a log holds, since a kernel that races may store more often in its next run. */
const TAIL_ENTRIES = 2 ** 11;
const TAIL_TRIES = 3;

export const NO_BITS = 'vec2u()';

/** WGSL for a pair: the bits of `value` from its byte `at`, and how many bytes that scalar has left. */
export function bitsAt(layout: TypeLayout, value: string, at: string): string {
  if (layout.kind === 'opaque') return NO_BITS;
  if (layout.kind === 'scalar') {
    const whole = layout.scalar === 'f16' ? `vec2<f16>(${value}, 0)` : value;
    return `$bits_from(bitcast<u32>(${whole}), ${layout.size}u, ${at})`;
  }
  if (layout.kind === 'struct') {
    // For a later member the offset wraps around, and so lies past its end.
    const members = layout.members.map(({ name, offset, type }) =>
      bitsAt(type, `${value}.${name}`, `(${at} - ${offset}u)`),
    );
    return `(${members.join(' | ')})`;
  }
  const index = `min(${at} / ${layout.stride}u, ${(layout.count ?? 1) - 1}u)`;
  return bitsAt(layout.element, `${value}[${index}]`, `(${at} - ${index} * ${layout.stride}u)`);
}

/** WGSL for whether two values of the word at the byte `start` agree in the watched bytes. */
export const leavesWatched = (before: string, after: string, start: string): string =>
  `($watched_bits(bitcast<u32>(${before} ^ ${after}) >> (8u * (max($from, ${start}) - ${start}))) == 0u)`;

function toStore([site, visitId, group, local, effect, inBounds, hasBits, bits]: Uint32Array) {
  const isInBounds = inBounds !== 0;
  return { site, visitId, group, local, effect, isInBounds, bits: hasBits ? bits : undefined };
}

/** Logs the stores that any invocation makes to the bytes from `$from` up to `$to`. */
export class StoreLog {
  readonly #stores: Log;
  readonly #matches: Log;
  readonly #others: Log;
  readonly #followed: Log;
  /** Two words, which count the stores and the matches. */
  readonly #counts: number;

  constructor(records: RecordBuffer) {
    this.#stores = records.log(LOG_WORDS);
    this.#matches = records.log(LOG_WORDS);
    this.#others = records.log(2 ** 10);
    this.#followed = records.log(2 ** 4);
    this.#counts = records.allocate(2);
  }

  /** `$wrote` takes the result of `bitsAt`, and sets `$past_store` at the store that is followed. */
  declarations(): string {
    const entry = 'site visit $group $local effect u32(inside) u32(known) bits'.split(' ');
    const counted = (log: Log, count: number, skipped: string): string =>
      `if (atomicAdd(${word(count)}, 1u) >= ${skipped}) { ${log.append(entry)} }`;
    return `var<private> $past_store: bool;
fn $bits_from(bits: u32, size: u32, at: u32) -> vec2u {
  return select(vec2u(), vec2u(bits >> (8u * (at & 3u)), size - at), at < size);
}
fn $watched_bits(bits: u32) -> u32 {
  return bits & (0xffffffffu >> (32u - 8u * clamp($to - $from, 1u, 4u)));
}
fn $wrote(site: u32, visit: u32, part: vec2u, inside: bool, effect: u32) {
  let known = part.y >= $to - $from;
  let bits = $watched_bits(part.x);
  if ($chosen & (site == ${asked('storeSite')}) & (visit == ${asked('storeVisit')})) {
    $past_store = true;
    ${this.#followed.append(entry)}
  }
  if (inside & (effect == ${EFFECTS.stored}u)) {
    ${counted(this.#stores, this.#counts, asked('skippedStores'))}
  } else if (inside | !known) {
    ${this.#others.append(entry)}
  }
  if (known & (bits == ${asked('held')}) & (effect != ${EFFECTS.unchanged}u)) {
    ${counted(this.#matches, this.#counts + 1, asked('skippedMatches'))}
  }
}`;
  }

  /** Where a log overflows, launches again with its earlier entries skipped. */
  async collect(launch: Launch, watched: Settings): Promise<LoggedStores> {
    const logs = [this.#stores, this.#matches];
    let words = await launch(watched);
    const others = this.#others.read(words).entries.map(toStore);
    const tails = logs.map((log) => log.read(words));
    for (let tries = 0; tries < TAIL_TRIES && tails.some((it) => it.overflowed); tries++) {
      const [skippedStores, skippedMatches] = words
        .subarray(this.#counts, this.#counts + 2)
        .map((count) => Math.max(0, count - TAIL_ENTRIES));
      words = await launch({ ...watched, skippedStores, skippedMatches });
      for (const [index, log] of logs.entries()) {
        const tail = log.read(words);
        if (tails[index].overflowed && tail.entries.length > 0) tails[index] = tail;
      }
    }
    const [stores, matches] = tails.map(({ entries }) => entries.map(toStore));
    return { stores, matches, others };
  }

  /** The store `storeSite` of the traced invocation, if it was made. */
  followed(words: Uint32Array): LoggedStore | undefined {
    return this.#followed.read(words).entries.map(toStore).at(0);
  }
}
