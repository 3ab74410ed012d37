import type { Finding, Result } from './result';
import type { RunRequest, Setting, Variant } from './run';

/**
 * What the cache holds when a sample starts. `cold`: other data, read. `dirty`: other data,
 * written, which the kernel must wait for as it goes. `warm`: whatever the last sample left.
 */
export const CACHE_STATES = ['cold', 'warm', 'dirty'] as const;
export type CacheState = (typeof CACHE_STATES)[number];

/** `native` has neither bounds clamping nor workgroup zeroing. */
export type Mode = 'robust' | 'native';

export interface TimingSettings {
  cache?: CacheState;
  /** Sampling ends once each median's 95% interval lies within this share of it. */
  spread?: number;
  /** Or once it has taken this long. */
  seconds?: number;
  /** Each stage is timed at the first step from this one on at which it runs. */
  step?: number;
}

/** `adapter.native` asks for the native mode. */
export interface BenchRequest extends RunRequest, TimingSettings {
  /** Side B, which is checked too, and timed in turns with A. */
  against?: Omit<Variant, 'params' | 'tensors'>;
  /** Checks no numbers. The verdict is then never `pass`. */
  unchecked?: boolean;
  /** Measures the adapter's ceilings too. */
  ceilings?: boolean;
}

export interface Times {
  medianUs: number;
  minUs: number;
  maxUs: number;
  /** Holds the true median with 95% confidence. */
  intervalUs: [low: number, high: number];
  /** The farther end of that interval from the median, as a share of the median. */
  spread: number;
  samples: number;
}

export interface Work extends Times {
  bytes: number;
  gbPerSecond: number;
  /** Null where the case gives no count. */
  flops: number | null;
  gflopPerSecond: number | null;
  /** Whether it uses subgroup matrices, which have a ceiling of their own. */
  matrices: boolean;
}

export interface StageTime extends Work {
  stage: string;
  arm?: string;
  step: number;
}

/** All the stages of one step, back to back. */
export interface StepTime extends Work {
  arm?: string;
}

export interface Ratio {
  /** A's time over B's: above 1, B is faster. */
  speedup: number;
  interval: [low: number, high: number];
  verdict: 'faster' | 'slower' | 'no difference';
}

export interface StageRatio extends Ratio {
  /** Null for the whole step. A fused kernel is held against all the stages that it replaces. */
  stage: string | null;
  arm?: string;
  aUs: number;
  bUs: number;
}

export interface Ceilings {
  /** Counts the bytes read and the bytes written. */
  copyGbPerSecond: number;
  readGbPerSecond: number;
  f32GflopPerSecond: number;
  /** f16 subgroup matrices with f32 sums. Null where the adapter has none. */
  matrixGflopPerSecond: number | null;
  /** The time of a kernel that does nothing, which every other time includes. */
  launchUs: number;
}

/** What a time means nothing without. */
export interface Conditions {
  mode: Mode;
  cache: CacheState;
  checked: boolean;
  params: Record<string, Setting>;
}

/** The rows are those of the check. With a verdict of `error`, or a failed check, there are no times. */
export interface BenchResult extends Result, Conditions {
  stages: StageTime[];
  /** One for each arm that has several stages. */
  totals: StepTime[];
  /** Which side the rows and findings are of, where there are two. */
  side?: 'A' | 'B';
  against?: { stages: StageTime[]; totals: StepTime[]; ratios: StageRatio[] };
  ceilings?: Ceilings;
}

export interface TuneRequest extends RunRequest, TimingSettings {
  /** Values to try, by `NAME` or `stage.NAME`. Default: the case's `tune`. */
  over?: Record<string, Setting[]>;
  /** A larger space is searched one name at a time, from the best point so far. */
  maxCandidates?: number;
}

export interface Candidate {
  settings: Record<string, Setting>;
  /** `failed` its check, or is `invalid`: it was refused, or did not compile or fit. */
  status: 'timed' | 'failed' | 'invalid';
  times?: Times;
  reason?: string;
}

export interface TuneResult extends Result, Conditions {
  /** The size of the whole space. */
  space: number;
  candidates: Candidate[];
  /** The case as it is written. */
  current?: Candidate;
  /** From a second timing of the best few, in turns with the case as it is written. */
  winner?: { settings: Record<string, Setting>; times: Times; ratio?: Ratio };
  /** The case's text with the winner in it, where that is faster. `before` is what it was made from. */
  rewrite?: { file: string; before: string; after: string } | { refused: Finding };
}

export interface BenchApi {
  /** Never rejects. */
  bench(request: BenchRequest): Promise<BenchResult>;
  /** Never rejects, and writes nothing. */
  tune(request: TuneRequest): Promise<TuneResult>;
}
