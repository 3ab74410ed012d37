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
  /** It stands in the last clause of a `for`, and so runs after the body. */
  isUpdate?: boolean;
}

/** A function or a loop. */
export interface ProbeScope extends SourcePosition {
  kind: 'function' | 'loop';
  label: string;
  /** Its calls or iterations in this invocation, also those that the trace leaves out. */
  visitCount: number;
  /** A loop whose condition makes calls or atomics. Each visit is a check, with the iteration that it admits. */
  countsChecks?: boolean;
}

/** One call of a function, or one iteration of a loop. */
export interface Visit {
  scope: number;
  /** The index of the visit within which it happened; -1 for the entry point. */
  parent: number;
  /** The same in every invocation that makes the same calls and iterations. */
  id: number;
  /** Set where visits within it may be left out. By scope, the true lengths of the loops that are known. */
  cut?: Partial<Record<number, number>>;
  /** Set where visits before it are left out. For a loop it is the iteration, from 0. */
  lateNumber?: number;
}

export interface ProbeValue {
  site: number;
  visit: number;
  text: string;
  /** For a store: the target with its indices filled in, as in `y[37]`. */
  target?: string;
  /** For an atomic: what the target held before it. `text` is what it held afterwards. */
  before?: string;
  /** Whether a scalar of `text` has the value that outputs are poisoned with. */
  isPoison?: boolean;
  /** The same for `before`. */
  wasPoison?: boolean;
}

export interface Trace {
  invocation: Invocation;
  sites: ProbeSite[];
  scopes: ProbeScope[];
  /** In the order in which they began. */
  visits: Visit[];
  values: ProbeValue[];
  /** Later calls and iterations did not fit, but for those that led to the store. The entry point's own values are all there. */
  truncated: boolean;
}

export interface Writer extends SourcePosition {
  invocation: Invocation;
  site: number;
  visitId: number;
  /** What it gave the element. Unset for a matrix, and where the element is wider than a scalar. */
  stored?: string;
  /** Whether the element still holds that. Unset with `stored`. */
  stayed?: boolean;
  /** The adapter moved the store to the element. */
  outOfBounds?: boolean;
  /** An atomic that left the element as it was. These are listed only where there is no other. */
  changedNothing?: boolean;
}

export interface ProbeRequest extends RunRequest {
  /** Default: the last stage that wrote `element`, or the only one. */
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
  /** The request named one of several passes, so `writers` says nothing of the others. */
  isOnePass?: boolean;
  workgroups: [x: number, y: number, z: number];
  workgroupSize: [x: number, y: number, z: number];
  /** The element that was asked for, as in `y[3, 5]`. */
  element?: string;
  /** What it holds after the plain run. Unset where no writer has a value to compare. */
  holds?: string;
  /** Of `element`: those whose value stayed, and then the rest, latest first. Empty where nothing wrote it. */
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
  file: string;
  line: number;
  /** When it is taken. `within` is as an iteration of the line's loop starts, and `at` is for a site. */
  moment: 'at' | 'before' | 'within' | 'after';
  workgroup: [x: number, y: number, z: number];
  /** One for each component, by `local_invocation_index`. Null: that invocation did not get there. */
  series: { name: string; values: (Figure | null)[] }[];
  /** The value that outputs are poisoned with, if it is among them. */
  poison?: Figure;
}

export interface ProbeApi {
  probe(request: ProbeRequest): Promise<ProbeResult>;
  /** One value across the workgroup of `invocation`. */
  plot(request: PlotRequest): Promise<Plot>;
}
