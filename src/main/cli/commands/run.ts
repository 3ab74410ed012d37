import type { RunRequest } from '../../../core/protocol/run';
import { inShard, type Shard } from '../../../core/protocol/shard';
import { runApi } from '../../engine/run';
import type { CaseFlags } from '../case-flags';
import { caseRequests, isFolder } from '../case-requests';
import { casesOutcome, type CaseResult } from '../cases-outcome';
import type { CommandAction } from '../command';
import { displayPath } from '../findings-text';
import { engineFor } from '../remote-flag';
import { sectionFor, type ReportFlags } from '../report-flags';

export interface RunFlags extends CaseFlags, ReportFlags {
  checkFixtures?: boolean;
  sanitize?: boolean;
  shard?: Shard;
  watch?: boolean;
  json?: boolean;
}

const run: CommandAction<RunFlags> = async (context, operands, flags) => {
  const engine = await engineFor(context, flags, runApi);
  const all = await caseRequests(context, operands, flags);
  const requests = inShard(all, flags.shard, 'case');
  const asList =
    all.length > 1 || operands.some((path) => !/\.ya?ml$/i.test(path) && isFolder(path));

  async function runOne(path: string, request: RunRequest): Promise<CaseResult> {
    const { runId, result, outline } = flags.checkFixtures
      ? { runId: '', result: await engine.checkFixtures(request), outline: undefined }
      : await engine.run(request);
    const subject = { name: displayPath(path), runId, result, stepName: outline?.stepName };
    return { path, result, outline, section: await sectionFor(context, flags, subject) };
  }

  async function runAll(): Promise<CaseResult[]> {
    const cases: CaseResult[] = [];
    for (const { path, request } of requests) {
      const total = requests.length;
      context.events.progress({ lane: 'run', label: path, done: cases.length, total });
      cases.push(await runOne(path, { ...request, lane: 'run', sanitize: flags.sanitize }));
    }
    return cases;
  }

  if (!flags.watch) return casesOutcome(await runAll(), asList);
  const { watchCases } = await import('../watch-cases');
  return watchCases(context, {
    run: runAll,
    outcome: (cases) => casesOutcome(cases, asList),
    flags,
  });
};

export default run;
