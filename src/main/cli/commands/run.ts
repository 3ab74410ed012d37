import { inShard, type Shard } from '../../../core/protocol/shard';
import type { EngineContext } from '../../engine/context';
import { runApi } from '../../engine/run';
import type { CaseFlags } from '../case-flags';
import { caseRequests, isFolder } from '../case-requests';
import { casesOutcome, type CaseResult } from '../cases-outcome';
import type { CommandAction } from '../command';
import { adapterOf } from '../early-device';
import { displayPath } from '../findings-text';
import { engineFor } from '../remote-flag';
import { sectionFor, type ReportFlags } from '../report-flags';
import { spreadCases } from '../spread-cases';

export interface RunFlags extends CaseFlags, ReportFlags {
  checkFixtures?: boolean;
  sanitize?: boolean;
  shard?: Shard;
  watch?: boolean;
  json?: boolean;
}

const run: CommandAction<RunFlags> = async (context, operands, flags) => {
  const all = await caseRequests(context, operands, flags);
  const requests = inShard(all, flags.shard, 'case');
  const asList =
    all.length > 1 || operands.some((path) => !/\.ya?ml$/i.test(path) && isFolder(path));

  let done = 0;

  async function runOne(
    { path, request: given }: (typeof requests)[number],
    own: EngineContext,
  ): Promise<CaseResult> {
    const total = requests.length;
    context.events.progress({ lane: 'run', label: path, done: done++ % total, total });
    const engine = await engineFor(own, flags, runApi);
    const request = { ...given, lane: 'run', sanitize: flags.sanitize };
    const { runId, result, outline } = flags.checkFixtures
      ? { runId: '', result: await engine.checkFixtures(request), outline: undefined }
      : await engine.run(request);
    const subject = { name: displayPath(path), runId, result, stepName: outline?.stepName };
    return { path, result, outline, section: await sectionFor(own, flags, subject) };
  }

  async function runAll(): Promise<CaseResult[]> {
    if (!(flags.watch ?? flags.remote ?? flags.checkFixtures))
      return spreadCases(context, adapterOf(flags), requests, runOne);
    const cases: CaseResult[] = [];
    for (const entry of requests) cases.push(await runOne(entry, context));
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
