import type { Finding, Result } from './result';
import type { AdapterSetting, RunRequest, Setting } from './run';
import type { Shard } from './shard';

export const HARD_INPUTS = [
  'huge',
  'tiny',
  'subnormal',
  'cancelling',
  'constant',
  'masked',
] as const;

export type HardInputs = (typeof HARD_INPUTS)[number];

/** Other values for every `random` tensor of a case. */
export interface Draws {
  /** 0 gives the case's own values. */
  seed?: number;
  inputs?: HardInputs;
}

export const DEFAULT_SWEEP_POINTS = 512;

export interface SweepRequest extends RunRequest {
  /** By param: `1..300`, `32..1024:32`, `e4m3,e5m2`, or a list of those. */
  over: Record<string, string>;
  /** How many seeds each combination runs with. */
  seeds?: number;
  /** Each combination runs with the case's own inputs, and with each of these. */
  inputs?: HardInputs[];
  /** Every adapter of the machine, and each subgroup width of lavapipe. */
  everyAdapter?: boolean;
  /** The most combinations of params to run. */
  points?: number;
  shard?: Shard;
}

export interface PointSpec extends Draws {
  params: Record<string, Setting>;
  /** Set where the sweep covers several. */
  adapter?: AdapterSetting;
}

/**
 * `refused`: the case or the adapter does not take the point. `inconclusive`: hard inputs left no
 * reference to compare with. Neither is a pass or a failure.
 */
export type PointVerdict = 'pass' | 'fail' | 'vacuous' | 'error' | 'refused' | 'inconclusive';

export interface SweepPoint extends PointSpec {
  verdict: PointVerdict;
  /** For any verdict but `pass`. */
  reason?: string;
}

export interface SweepReport {
  version: 1;
  verdict: Result['verdict'];
  /** Smallest first. Those that shrinking ran are among them. */
  points: SweepPoint[];
  /** The params of the smallest failure. */
  smallest: Record<string, Setting> | null;
  /** That point, and the result of running the case there. */
  failure?: { point: SweepPoint; result: Result };
  /** The combinations of params in the ranges. */
  combinations: number;
  findings: Finding[];
}

export interface SweepApi {
  /** Never rejects: a case that cannot be swept gives an error report. */
  sweep(request: SweepRequest): Promise<SweepReport>;
}

export function requestAt(request: RunRequest, point: PointSpec): RunRequest {
  const { variant = {} } = request;
  const { seed = variant.seed, inputs = variant.inputs } = point;
  const adapter = {
    ...request.adapter,
    ...(point.adapter && { subgroupSize: undefined, ...point.adapter }),
  };
  const params = { ...variant.params, ...point.params };
  return { ...request, adapter, variant: { ...variant, params, seed, inputs } };
}
