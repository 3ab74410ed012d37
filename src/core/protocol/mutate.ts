import type { Finding, Result } from './result';
import type { RunRequest } from './run';
import type { Shard } from './shard';

export type Operator =
  | 'boundary'
  | 'operator'
  | 'index'
  | 'constant'
  | 'shift'
  | 'mask'
  | 'loop'
  | 'statement'
  | 'guard'
  | 'barrier';

/** Names a fault within its file by its text, so that edits elsewhere leave the name alone. */
export interface FaultName {
  /** The function or constant that holds it. */
  in: string;
  replace: string;
  with: string;
  /** Which `replace` of that function, from 1. */
  occurrence: number;
}

export interface Fault extends FaultName {
  file: string;
  line: number;
  column: number;
  operator: Operator;
  description: string;
  /** In UTF-16 units of the file, without its byte order mark. */
  edit: { start: number; end: number; text: string };
  /** The condition that a guard's fault leaves out, where that is only a part of the edit. */
  dropped?: { start: number; end: number };
}

export interface Mutant extends Fault {
  status: 'killed' | 'survived' | 'invalid';
  /** `stage/row`, `timeout`, `crash`, or the kind of the sanitizer's finding. */
  killedBy: string | null;
  /** The case that killed it, or else the first that tried. */
  case: string;
  /** `file` as a waiver in that case spells it. */
  relativeFile: string;
  /** What a survivor shows to be missing, why it is invalid, or what killed it where no row did. */
  explanation?: string;
}

/** A file, or inclusive lines of it. */
export interface LineSelection {
  file: string;
  first?: number;
  last?: number;
}

export interface MutateRequest {
  /** A mutant is killed if any of them kills it. */
  cases: RunRequest[];
  /** The other cases of the first one's folder join in, against the mutants of `cases` alone. */
  withSiblings?: boolean;
  only?: LineSelection[];
  shard?: Shard;
  lane?: string;
}

/** Lines on which a statement starts. A line is missed if any of its statements never ran. */
export interface LineCoverage {
  file: string;
  ran: number[];
  missed: number[];
}

export interface CoverageReport {
  coverage: LineCoverage[];
  findings: Finding[];
}

export interface MutationReport extends CoverageReport {
  version: 1;
  verdict: Result['verdict'];
  mutants: Mutant[];
  /** Survivors that a case waives. They are not among `mutants`. */
  waived: (Mutant & { reason: string })[];
}

export interface MutateApi {
  /** Of the kernels under test, whether the case passes or not. */
  coverage(request: RunRequest): Promise<CoverageReport>;
  /** Never rejects: cases that cannot run give an error report. */
  mutate(request: MutateRequest): Promise<MutationReport>;
}

export const withFault = (text: string, { edit }: Fault): string =>
  text.slice(0, edit.start) + edit.text + text.slice(edit.end);

/** An item for the `waive` list of the mutant's case. */
export const waiverOf = ({ occurrence, ...mutant }: Mutant, reason: string): object => ({
  kind: 'mutant',
  file: mutant.relativeFile,
  in: mutant.in,
  replace: mutant.replace,
  with: mutant.with,
  ...(occurrence > 1 && { occurrence }),
  reason,
});
