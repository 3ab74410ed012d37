import type { Result } from './result';
import type { RunRequest } from './run';

/** `fail`: an access out of bounds or a race that the case does not waive. */
export type SanitizerReport = Pick<Result, 'verdict' | 'findings'>;

export interface SanitizerApi {
  /** The sanitizer's part of a run with `sanitize`, with no comparison. */
  sanitize(request: RunRequest): Promise<SanitizerReport>;
}
