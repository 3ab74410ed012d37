import type { Figure, Finding, Invocation } from './result';
import type { RunRequest } from './run';

export interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

/** A `let`, `var`, parameter, store or `return`. */
export interface ProbeSite extends SourcePosition {
  /** The name that is declared, or the target as written. */
  label: string;
  /** The index of the function or loop that it lies in. */
  scope: number;
  /** Names the scalars of its value, as in `[2]` or `.sum`. A scalar has one, with an empty name. */
  components: string[];
}

/** A function or a loop. */
export interface ProbeScope extends SourcePosition {
  kind: 'function' | 'loop';
  label: string;
}

/** One call of a function, or one iteration of a loop. */
export interface Visit {
  scope: number;
  /** The index of the visit within which it happened; -1 for the entry point. */
  parent: number;
  /** The same in every invocation that makes the same calls and iterations. */
  id: number;
}

export interface ProbeValue {
  site: number;
  visit: number;
  text: string;
  /** For a store: the target with its indices filled in, as in `y[37]`. */
  target?: string;
}

export interface Trace {
  invocation: Invocation;
  sites: ProbeSite[];
  scopes: ProbeScope[];
  /** In the order in which they began. */
  visits: Visit[];
  values: ProbeValue[];
  /** Later calls and iterations did not fit. The entry point's own values are all there. */
  truncated: boolean;
}

export interface Writer extends SourcePosition {
  invocation: Invocation;
  site: number;
  visitId: number;
}

export interface ProbeRequest extends RunRequest {
  /** Default: the stage that writes `element`, or the only one. */
  stage?: string;
  /** Counts from 0, as does `pass`. */
  step?: number;
  arm?: string;
  /** Default: the last pass that wrote `element`, or the first. */
  pass?: number;
  /** Traces the invocation that wrote it last. `index` has one entry for each axis, or is flat. */
  element?: { tensor: string; index: number[] };
  /** A `global_invocation_id` to trace in place of the writer. */
  invocation?: number[];
}

export interface ProbeResult {
  stage: string;
  step: number;
  pass: number;
  passes: number;
  workgroups: [x: number, y: number, z: number];
  workgroupSize: [x: number, y: number, z: number];
  /** The element that was asked for, as in `y[3, 5]`. */
  element?: string;
  /** Of `element`, latest first. Empty where nothing wrote it. */
  writers: Writer[];
  /** Absent where nothing wrote the element and no invocation was asked for. */
  trace?: Trace;
  /** What could not be probed. */
  findings: Finding[];
}

export interface PlotRequest extends Omit<ProbeRequest, 'element'> {
  invocation: number[];
  /** A site of the trace, or any expression, evaluated after the statement on a line. */
  subject: { site: number } | { expression: string; file?: string; line: number };
  /** Picks the iteration or call: by the index of its scope, a visit's id. */
  visitIds: Record<number, number>;
}

export interface Plot {
  label: string;
  workgroup: [x: number, y: number, z: number];
  /** One for each component, by `local_invocation_index`. Null: that invocation did not get there. */
  series: { name: string; values: (Figure | null)[] }[];
}

export interface ProbeApi {
  probe(request: ProbeRequest): Promise<ProbeResult>;
  /** One value across the workgroup of `invocation`. */
  plot(request: PlotRequest): Promise<Plot>;
}
