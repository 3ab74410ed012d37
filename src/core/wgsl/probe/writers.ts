import { DTYPES, type Dtype } from '../../dtypes';
import { bytesOf } from '../../dtypes/typed-view';
import { valueText } from '../../protocol/number-text';
import type { Writer } from '../../protocol/probe';
import type { BoundBuffer } from '../rewrite/kernel';
import { EFFECTS, type LoggedStore, type LoggedStores } from './store-log';

/** An element within a binding, with its bytes before the dispatch and after the plain run. */
export interface WatchedElement {
  slot: Omit<BoundBuffer, 'size'>;
  from: number;
  dtype: Dtype;
  before: Uint8Array;
  held: Uint8Array;
}

export type RankedStore = LoggedStore & Pick<Writer, 'stored' | 'stayed' | 'changedNothing'>;

/** The first four bytes, as a kernel sees them. */
export const bitsOf = (bytes: Uint8Array): number =>
  bytes.subarray(0, 4).reduceRight((bits, byte) => bits * 256 + byte, 0);

/** Nothing for an element that is wider than a word. */
export function elementText(dtype: Dtype, bits?: number): string | undefined {
  const { blockBytes, blockElements, decode } = DTYPES[dtype];
  if (bits === undefined || blockBytes > 4 || blockElements > 1) return undefined;
  const values = new Float64Array(1);
  decode(bytesOf(Uint32Array.of(bits)).subarray(0, blockBytes), values);
  return valueText(values[0]);
}

const invocationOf = ({ group, local }: LoggedStore): string => `${group} ${local}`;

/**
 * The stores whose value stayed, and then the rest, latest first. The value decides, since the order
 * of a log is that of another run, and says nothing of where a store out of bounds went.
 */
export function rankStores(
  { stores, matches, others }: LoggedStores,
  { dtype, before, held }: WatchedElement,
): RankedStore[] {
  const holds = elementText(dtype, bitsOf(held));
  const storedBy = ({ bits }: LoggedStore): string | undefined => elementText(dtype, bits);
  const made = matches.filter(({ effect }) => effect === EFFECTS.stored);
  // An invocation overwrites its own earlier stores.
  const finals = new Map(
    [...made.filter(({ isInBounds }) => isInBounds), ...stores].map((it) => [invocationOf(it), it]),
  );
  const order = new Map(stores.map((store, index) => [store, index]));
  const inBounds = [...finals.values()]
    .filter((store) => holds !== undefined && storedBy(store) === holds)
    .sort((a, b) => (order.get(a) ?? -1) - (order.get(b) ?? -1));
  // These may have had no effect, so they count only where nothing else explains the value.
  const needsCause = stores.length > 0 || bitsOf(before) !== bitsOf(held);
  const doubtful = [
    made.filter(({ isInBounds }) => !isInBounds),
    matches.filter(({ effect, isInBounds }) => isInBounds && effect === EFFECTS.refused),
  ];
  const stayed = new Set(
    [inBounds, ...(needsCause ? doubtful : [])].find(({ length }) => length > 0),
  );
  const ranked = [...stores.filter((store) => !stayed.has(store)), ...stayed].reverse();
  if (ranked.length === 0) {
    const idle = others.filter(({ isInBounds }) => isInBounds).reverse();
    return idle.map((store) => ({ ...store, changedNothing: true }));
  }
  return ranked.map((store) => {
    const stored = storedBy(store);
    return { ...store, stored, stayed: stored === undefined ? undefined : stayed.has(store) };
  });
}
