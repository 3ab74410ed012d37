import { word, type Log, type RecordBuffer } from '../rewrite/records';
import { asked, pin } from './settings';

const FIELDS = ['total', 'cutParent', 'cutCount', 'id', 'parent', 'iteration', 'count'] as const;

/**
 * Of one scope: its `total` of visits. `cutCount` is the length of the loop within the visit
 * `cutParent`, its last to start before the trace was full. The rest is about its last visit before
 * the store that is followed.
 */
export type Tally = Record<(typeof FIELDS)[number], number>;

/** How many visits are logged from the innermost pinned one on. */
export const LATE_VISITS = 512;

/** Keeps count of the traced invocation's calls and iterations, also once the trace is full. */
export class VisitTally {
  readonly #start: number;

  constructor(
    records: RecordBuffer,
    readonly scopeCount: number,
    readonly trace: Log,
  ) {
    this.#start = records.allocate(scopeCount * FIELDS.length);
  }

  /** `$enter` says whether the visit is pinned. Others are logged while `$room` is left. */
  declarations(): string {
    const [total, cutParent, cutCount, id, parent, iteration, count] = FIELDS.map((_, index) =>
      word(`${this.#start + index}u + scope * ${FIELDS.length}u`),
    );
    return `var<private> $room: u32;
var<private> $pins_met: u32;
fn $enter(scope: u32, visit: u32, parent: u32, iteration: u32) -> bool {
  atomicAdd(${total}, 1u);
  if (!${this.trace.isFull}) { atomicStore(${cutParent}, parent); }
  if (atomicLoad(${cutParent}) == parent) { atomicStore(${cutCount}, iteration + 1u); }
  if (!$past_store) {
    atomicStore(${id}, visit); atomicStore(${parent}, parent); atomicStore(${iteration}, iteration);
  }
  if (atomicLoad(${parent}) == parent) { atomicStore(${count}, iteration + 1u); }
  let pins = ${asked('pinCount')};
  let pinned = ($pins_met < pins) & (visit == ${pin('$pins_met')});
  $pins_met += u32(pinned);
  $room = select($room - min($room, min(pins, 1u)), ${LATE_VISITS}u, pinned & ($pins_met == pins));
  return pinned;
}`;
  }

  /** By scope. */
  read(words: Uint32Array): Tally[] {
    return Array.from({ length: this.scopeCount }, (_, scope) => {
      const first = this.#start + scope * FIELDS.length;
      return Object.fromEntries(FIELDS.map((name, index) => [name, words[first + index]])) as Tally;
    });
  }
}
