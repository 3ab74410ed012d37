import { countOf, countText } from './number-text';
import type { Figure, Finding, Result } from './result';
import type { RunRequest } from './run';

/** A mutant or a rival, and the least `relL1` that would let it through a row. */
export interface WrongVariant {
  name: string;
  error: number;
  file: string;
  line: number;
}

/** The evidence on one expectation, over all its steps and arms. Errors are in terms of `relL1`. */
export interface LimitProposal {
  stage: string;
  tensor: string;
  /** The expectation's keys in the case. */
  path: (string | number)[];
  /** The limits that it has now, in a few characters. */
  current: string;
  /** The least limit that passes the kernel. */
  observed: Figure;
  /** Of the wrong variants that show most in this row, the closest. */
  nearest: WrongVariant | null;
  /** `nearest.error` over `observed`, or over one rounding where that is more. */
  margin: number | null;
  proposed: number | null;
  /** Why there is no proposal, or what to know before taking it. */
  remark?: string;
}

export interface ProposalReport {
  version: 1;
  /** `fail` where no limit could pass some row and still mean something. */
  verdict: Result['verdict'];
  rows: LimitProposal[];
  /** The valid mutants and rivals that were tried. */
  tried: number;
  /** Those of them that stay within rounding in every row, so that no limit could catch them. */
  unseen: number;
  findings: Finding[];
}

export interface ProposalApi {
  /** Never rejects: a case that cannot run gives an error report. */
  proposeLimits(request: RunRequest): Promise<ProposalReport>;
}

export const marginText = (margin: number | null): string =>
  margin === null ? '' : `${countText(Number(margin.toPrecision(2)))}×`;

export function evidenceText({ tried, unseen }: ProposalReport): string {
  const hidden = ` ${countText(unseen)} stayed within rounding in every row, so no limit could catch them.`;
  return `From ${countOf(tried, 'wrong variant')}.${unseen > 0 ? hidden : ''}`;
}
