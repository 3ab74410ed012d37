import type { ElementDetail } from './detail';
import type { Limits } from './limits';
import type { OpenOptions, Whereabouts } from './open-options';
import type { Result, Row } from './result';

export interface DiffRequest extends OpenOptions, Whereabouts {
  /** An absolute path of a file or folder, or `file#name`. */
  got: string;
  ref: string;
  limits?: Limits;
  /** `GOT=REF` pairs of names. Each `*` on the left fills the next `*` on the right. */
  map?: string[];
  /** Patterns with `*`, tried on a tensor's name on both sides. */
  only?: string[];
  ignore?: string[];
  /** Treats every tensor as logits, and compares this many of each line's highest. */
  topK?: number;
  /** False leaves out the search for causes. */
  causes?: boolean;
  /** A newer request in the same lane supersedes this one, and `stop(lane)` ends it. */
  lane?: string;
}

/** Whether two sets of logits would pick the same tokens. It decides no verdict. */
export interface LogitAgreement {
  /** The lines that were looked at, which are the last ones where there are many. */
  lines: number;
  argmaxAgree: number;
  firstDisagreement: { line: number; got: number; ref: number } | null;
  k: number;
  /** The share of the reference's top k that is in the other side's top k too. */
  topKOverlap: number;
}

export interface DiffRow extends Row {
  /** Set where the reference has another name than `tensor`. */
  refTensor?: string;
  logits?: LogitAgreement;
}

export interface FailureDetail {
  row: number;
  first: ElementDetail | null;
  worst: ElementDetail | null;
  smallestLimits: Limits[];
}

export interface DiffResult extends Result {
  rows: DiffRow[];
  /** The row whose relative L1 rises most above the rows just before it. Null where none doubles. */
  largestJump: { row: number; tensor: string; from: number; to: number; factor: number } | null;
  /** For the first failure and the largest jump. */
  details: FailureDetail[];
}

export interface DiffReport {
  /** For the detail API, as for a run. */
  runId: string;
  result: DiffResult;
  /** The files behind a side that is no folder, so that a front can watch them all. */
  shards?: string[];
  /** A newer request or Stop ended the diff. The result is an error. */
  interrupted?: 'superseded' | 'stopped';
  elapsedMs: number;
}

export interface DiffApi {
  /** Never rejects: files that cannot be read give an error result. Progress comes by lane. */
  diff(request: DiffRequest): Promise<DiffReport>;
}
