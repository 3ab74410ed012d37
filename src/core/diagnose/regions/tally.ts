import { indicesIn, type Band, type Coordinate } from './band';

const PERIODS = [2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const COMMON_MULTIPLE = 3072;

/** Where some places lie along one coordinate, from one pass over them. */
export class Tally {
  low = Infinity;
  high = -1;
  /** How many lie in the range that was asked about. */
  inRange = 0;
  readonly #residues: Uint32Array;
  readonly #lanes = new Map<number, Uint32Array>();

  constructor(
    readonly coordinate: Coordinate,
    places: Float64Array,
    range?: { low: number; high: number },
  ) {
    const residues = (this.#residues = new Uint32Array(Math.min(COMMON_MULTIPLE, coordinate.size)));
    const [from, to] = [range?.low ?? 0, range?.high ?? -1];
    const indices = indicesIn(coordinate, places);
    for (let at = 0; at < indices.length; at++) {
      const index = indices[at];
      if (index < this.low) this.low = index;
      if (index > this.high) this.high = index;
      if (index >= from && index <= to) this.inRange++;
      residues[
        (index < COMMON_MULTIPLE
          ? index
          : index - Math.floor(index / COMMON_MULTIPLE) * COMMON_MULTIPLE) | 0
      ]++;
    }
  }

  /** How many lie in a band of lanes, or else in the range. */
  countIn({ from, length, period }: Band): number {
    if (!period) return this.inRange;
    return this.#byLane(period).reduce(
      (sum, count, lane) => ((lane + period - from) % period < length ? sum + count : sum),
      0,
    );
  }

  /** The tightest range, and the tightest lanes of each period, that hold all of the places. */
  bands(): Band[] {
    const { coordinate, low, high } = this;
    const range = { coordinate, from: low, length: high - low + 1 };
    const bands: Band[] = range.length < coordinate.size ? [range] : [];
    if (coordinate.kind === 'diagonal' || !this.#residues.includes(0)) return bands;
    let narrowest = 0.99;
    // Lanes that never recur are a range.
    for (const period of PERIODS.filter((each) => each <= high - low)) {
      const lanes = this.#shortestRun(period);
      if (lanes.length / period >= narrowest) continue;
      narrowest = lanes.length / period;
      bands.push({ coordinate, ...lanes, period });
    }
    return bands;
  }

  /** Folded from twice the period, where that is one too. */
  #byLane(period: number): Uint32Array {
    let lanes = this.#lanes.get(period);
    if (lanes) return lanes;
    const wider = PERIODS.includes(2 * period) ? this.#byLane(2 * period) : this.#residues;
    lanes = new Uint32Array(period);
    for (let at = 0, lane = 0; at < wider.length; at++) {
      lanes[lane] += wider[at];
      if (++lane === period) lane = 0;
    }
    this.#lanes.set(period, lanes);
    return lanes;
  }

  /** It may wrap round. */
  #shortestRun(period: number): { from: number; length: number } {
    const lanes = this.#byLane(period);
    let from = 0;
    let widestGap = 0;
    let previous = lanes.findLastIndex((count) => count > 0) - period;
    for (let lane = 0; lane < period; lane++) {
      if (lanes[lane] === 0) continue;
      if (lane - previous - 1 > widestGap) {
        from = lane;
        widestGap = lane - previous - 1;
      }
      previous = lane;
    }
    return { from, length: period - widestGap };
  }
}
