import type { Finding } from '../../core/protocol/result';
import type { ReportSection } from '../../core/report';
import type { EngineContext } from '../engine/context';
import type { Suite } from './junit';

/** 0 passed, 1 failed or vacuous, 2 could not run. */
export type ExitCode = 0 | 1 | 2;

export const EXIT_CODES = { pass: 0, fail: 1, error: 2 } as const;

/** What a command gives back. The caller prints one of the two forms, so `--json` stays clean. */
export interface Outcome {
  exitCode: ExitCode;
  json: unknown;
  text(): string | Promise<string>;
  /** For `--html` and `--junit`. */
  sections?: ReportSection[];
  /** For `--junit`, where the tests are not rows. */
  suites?: Suite[];
  /** Set where the command ended before it had a result. */
  errors?: Finding[];
}

export type CommandAction<Options> = (
  context: EngineContext,
  operands: string[],
  options: Options,
) => Promise<Outcome>;
