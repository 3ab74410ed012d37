import { InputError } from '../../../core/errors';
import type { HardInputs, SweepRequest } from '../../../core/protocol/sweep';
import { sweepApi } from '../../engine/sweep';
import type { CaseFlags } from '../case-flags';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { engineFor } from '../remote-flag';
import type { ReportFlags } from '../report-flags';
import { sweepText } from '../sweep-text';

interface SweepFlags
  extends
    CaseFlags,
    ReportFlags,
    Pick<SweepRequest, 'seeds' | 'everyAdapter' | 'points' | 'shard' | 'sanitize'> {
  over?: Record<string, string>;
  hard?: HardInputs[];
}

const sweep: CommandAction<SweepFlags> = async (context, [path], flags) => {
  const { over = {}, seeds, hard: inputs, everyAdapter, points, shard, sanitize } = flags;
  const both = Object.keys(over).find((name) => Object.hasOwn(flags.set ?? {}, name));
  if (both !== undefined)
    throw new InputError({ problem: `--set ${both} would change nothing beside --over ${both}` });
  if (flags.seed && (seeds ?? 1) > 1)
    throw new InputError({ problem: '--seed would change nothing beside --seeds' });
  const settings = { over, seeds, inputs, everyAdapter, points, shard, sanitize };
  const engine = await engineFor(context, flags, sweepApi);
  const report = await engine.sweep({ ...caseRequest(path, flags), ...settings });
  return {
    exitCode: EXIT_CODES[report.verdict],
    json: report,
    suites: flags.junit === undefined ? undefined : [(await import('../junit')).sweepSuite(report)],
    text: () => sweepText(report),
  };
};

export default sweep;
