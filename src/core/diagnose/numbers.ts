import type { Measurement } from '../compare';
import { lineLength, unravel } from '../compare/shapes';
import { mapLayout } from '../detail/map-layout';
import { indexText } from '../protocol/number-text';
import type { MapRegion } from '../protocol/result';
import { contiguousStrides, elementCount } from '../tensor/tensor';
import { Reference, type Move } from './reference';
import { Sample } from './sample';
import type { Subject } from './subject';
import { chooseWindows } from './windows';

const GLANCE_ELEMENTS = 1 << 15;
/** Where a test cannot take the whole row anyway, this share of the budget tells as much. */
const SAMPLED_SHARE = 1 / 4;
const PROBES = 48;
/** A move is given up once it has missed this many probes, and as many again for each that it met. */
const PATIENCE = 5;
/** A true move makes errors like the row's own. This many times its largest uses up that patience. */
const WILD = 4;
/** A prediction meets a value if it leaves no more than this share of its error. */
const NEAR = 1 / 16;
/** Its multiples fall into no lane or period. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** An axis that is longer than 1. */
export interface Axis {
  /** Its place in the row's shape. */
  number: number;
  size: number;
  stride: number;
}

/** One wrong element, on which a hypothesis is screened before it is tested. */
export interface Probe {
  /** Its index in the glance. */
  at: number;
  flat: number;
  got: number;
  ref: number;
}

export const axesOf = (shape: readonly number[]): Axis[] =>
  contiguousStrides(shape)
    .map((stride, number) => ({ number, size: shape[number], stride }))
    .filter(({ size }) => size > 1);

/** Without `%`, which is a slow library call for numbers that may be beyond 32 bits. */
export const indexOn = ({ size, stride }: Axis, flat: number): number =>
  Math.floor(flat / stride) - Math.floor(flat / (stride * size)) * size;

/** The share of a probe's error that a prediction leaves, up to 1. */
function residual({ got, ref }: Probe, predicted: number): number {
  const share = Math.abs(got - predicted) / Math.abs(got - ref);
  return share < 1 ? share : 1;
}

export const meets = (probe: Probe, predicted: number): boolean =>
  residual(probe, predicted) <= NEAR;

const scattered = (turn: number, length: number): number =>
  Math.floor((((turn + 1) * GOLDEN) % 1) * length);

/** The values of a failing row, in amounts that do not grow with its size. */
export class Numbers {
  readonly axes: Axis[];
  readonly count: number;
  readonly lineLength: number;
  readonly probes: Probe[] = [];
  #variety?: number;
  #chance?: number;
  #wide?: Promise<Sample>;
  #reference?: Promise<Reference>;

  private constructor(
    readonly measurement: Measurement,
    readonly subject: Subject,
    /** A small sample, for finding hypotheses. */
    readonly glance: Sample,
  ) {
    const { shape } = measurement;
    const { wrong, flat, got, ref } = glance;
    this.axes = axesOf(shape);
    this.count = elementCount(shape);
    this.lineLength = lineLength(shape);
    for (let turn = 0; turn < Math.min(PROBES, wrong.length); turn++) {
      const at = wrong[wrong.length <= PROBES ? turn : scattered(turn, wrong.length)];
      this.probes.push({ at, flat: flat[at], got: got[at], ref: ref[at] });
    }
  }

  /** How often a reference value from anywhere meets a probe. It is high where few values occur. */
  get chance(): number {
    if (this.#chance !== undefined) return this.#chance;
    const { ref } = this.glance;
    let met = 0;
    for (let turn = 0; turn < PROBES; turn++) {
      const decoy = ref[scattered(turn, ref.length)];
      for (const probe of this.probes) met += Number(meets(probe, decoy));
    }
    return (this.#chance = met / Math.max(1, this.probes.length * PROBES));
  }

  /** How many different values the reference has at the probes. */
  get variety(): number {
    return (this.#variety ??= new Set(this.probes.map(({ ref }) => ref)).size);
  }

  static async of(measurement: Measurement, subject: Subject): Promise<Numbers> {
    const { budget, signal } = subject;
    const windows = chooseWindows(measurement, Math.min(budget, GLANCE_ELEMENTS), budget);
    return new Numbers(measurement, subject, await Sample.of(measurement, windows, signal));
  }

  /** As much of the row as the budget allows, for testing hypotheses. */
  wide(): Promise<Sample> {
    const { measurement, glance } = this;
    const { budget, signal } = this.subject;
    if (glance.windows.isWhole || budget <= GLANCE_ELEMENTS) return Promise.resolve(glance);
    const size = this.count <= budget ? budget : Math.max(budget * SAMPLED_SHARE, GLANCE_ELEMENTS);
    const windows = chooseWindows(measurement, size, budget);
    return (this.#wide ??= Sample.of(measurement, windows, signal));
  }

  reference(): Promise<Reference> {
    const { measurement, glance, subject } = this;
    return (this.#reference ??= Reference.of(measurement.job.pair.ref, glance, subject.budget));
  }

  async release(): Promise<void> {
    (await this.#reference)?.release();
  }

  /** Whether a prediction meets enough of the probes to be worth a test. */
  isPromising(predict: (probe: Probe) => number): boolean {
    const { probes } = this;
    let missed = 0;
    for (const probe of probes) {
      if (!meets(probe, predict(probe)) && ++missed > probes.length / 2) return false;
    }
    return probes.length > 0;
  }

  /** The moves that are worth a test, with the one that leaves the least error first. */
  async promising<T extends { move: Move }>(candidates: Iterable<T>): Promise<T[]> {
    const reference = await this.reference();
    const { probes } = this;
    const wild = WILD * this.measurement.totals.largestError.error;
    const kept: [T, number][] = [];
    for (const candidate of candidates) {
      let met = 0;
      let missed = 0;
      let left = 0;
      for (const probe of probes) {
        if (missed >= PATIENCE * (1 + met)) break;
        const source = candidate.move(probe.flat);
        const predicted = reference.atHand(source) ?? (await reference.at(source));
        if (meets(probe, predicted)) met++;
        else missed += Math.abs(predicted - probe.ref) > wild ? PATIENCE : 1;
        left += residual(probe, predicted);
      }
      if (met > 0 && met >= probes.length / 2) kept.push([candidate, left]);
    }
    return kept.sort(([, a], [, b]) => a - b).map(([candidate]) => candidate);
  }

  placeText(flat: number): string {
    return indexText(unravel(flat, this.measurement.shape));
  }

  /** The rows of the error map from the first mismatch to the last, or all where there is none. */
  wrongRows(): MapRegion[] {
    const { shape, mismatches } = this.measurement;
    const { rows, columns } = mapLayout(shape);
    if (mismatches.count === 0) return [{ row: 0, column: 0, rows, columns }];
    const row = Math.floor(mismatches.first / columns);
    return [{ row, column: 0, rows: Math.floor(mismatches.last / columns) - row + 1, columns }];
  }
}
