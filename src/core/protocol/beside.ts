import type { RowAddress, StoredValue } from './detail';
import { countText, indexText } from './number-text';
import type { Comparison, Figure } from './result';
import type { RunReport, RunRequest, StageSwap, Variant } from './run';

/** A second kernel beside a stage. What it does not set, it takes from the stage. */
export interface SideB extends StageSwap {
  shader: string;
  /** Set where B is another version of this kernel or include, wherever the case uses that. */
  replaces?: string;
  /** Beside `replaces`: B's own versions of what it includes, by path. Null hides a file. */
  includes?: Record<string, string | null>;
}

export interface CommittedKernel extends Required<Pick<SideB, 'includes'>> {
  text: string;
}

export const LAUNCH_KEYS = ['entry', 'defines', 'overrides', 'bind', 'workgroups'] as const;

export type LaunchKeys = Pick<SideB, (typeof LAUNCH_KEYS)[number]>;

export const setsLaunchKeys = (side: LaunchKeys): boolean =>
  LAUNCH_KEYS.some((key) => side[key] !== undefined);

export function variantOf({ replaces, shader, includes, ...keys }: SideB): Variant {
  if (replaces === undefined) return { swap: { ...keys, shader } };
  return {
    standIns: { [replaces]: shader },
    ownIncludes: includes && { [shader]: includes },
    swap: setsLaunchKeys(keys) ? keys : undefined,
  };
}

export const requestOfSide = (request: RunRequest, side: SideB): RunRequest => ({
  ...request,
  variant: { ...request.variant, ...variantOf(side) },
});

/** The first element, in C order, whose bits differ. */
export interface Deviation {
  index: number[];
  a: StoredValue;
  b: StoredValue;
  ulp: Figure;
}

/** `same-work`: both sides ran the same text on the same inputs, so there is nothing to compare. */
export type Between =
  | { kind: 'same-work' | 'identical' }
  | { kind: 'differs'; comparison: Comparison; first: Deviation | null; address: RowAddress };

export interface SideRow {
  /** The index of the same row in B's result. Null where B shows no such row. */
  b: number | null;
  /** Null where either side has no tensor in this row. */
  between: Between | null;
}

export interface SidesReport {
  a: RunReport;
  b: RunReport;
  /** Indexed like the rows of A. */
  rows: SideRow[];
}

export interface BesideApi {
  /** Never rejects: a side that cannot run has an error result. */
  compareSides(request: RunRequest, side: SideB): Promise<SidesReport>;
  /** The new texts, by path, that make the case run what B ran. */
  takeOver(request: RunRequest, side: SideB): Promise<Record<string, string>>;
  /** A kernel of the case and its includes as their last git commit has them, with LF line ends. */
  committedKernel(request: RunRequest, kernel: string): Promise<CommittedKernel>;
}

const ulpText = (ulp: Figure): string =>
  typeof ulp === 'number' ? `${countText(ulp)} ULP` : 'not finite';

/** Such as `[3] 0x3f800000 ≠ 0x3f800001, 1 ULP`. */
export function betweenText(between: Between | null): string {
  if (!between) return '–';
  if (between.kind !== 'differs')
    return between.kind === 'identical' ? 'bit-identical' : 'same work';
  const { first, comparison } = between;
  if (!first) return comparison.reason ?? 'differs';
  const [a, b] = [first.a, first.b].map(({ bits, text }) => bits ?? text);
  return `${indexText(first.index)} ${a} ≠ ${b}, ${ulpText(first.ulp)}`;
}
