import { checkFixtures, runCase } from '../../engine/run/run-case';
import type { CaseFlags } from '../case-flags';
import { caseRequests, isFolder } from '../case-requests';
import { casesOutcome, type CaseResult } from '../cases-outcome';
import type { CommandAction } from '../command';

export interface RunFlags extends CaseFlags {
  checkFixtures?: boolean;
  sanitize?: boolean;
  watch?: boolean;
  json?: boolean;
}

const run: CommandAction<RunFlags> = async (context, operands, flags) => {
  const requests = await caseRequests(context, operands, flags);
  const asList =
    requests.length > 1 || operands.some((path) => !/\.ya?ml$/i.test(path) && isFolder(path));
  async function runAll(): Promise<CaseResult[]> {
    const cases: CaseResult[] = [];
    for (const { path, request } of requests) {
      context.events.progress({
        lane: 'run',
        label: path,
        done: cases.length,
        total: requests.length,
      });
      const laned = { ...request, lane: 'run', sanitize: flags.sanitize };
      cases.push(
        flags.checkFixtures
          ? { path, result: await checkFixtures(context, laned) }
          : { path, ...(await runCase(context, laned)) },
      );
    }
    return cases;
  }
  if (!flags.watch) return casesOutcome(await runAll(), asList);
  const { watchCases } = await import('../watch-cases');
  return watchCases(context, {
    run: runAll,
    outcome: (cases) => casesOutcome(cases, asList),
    json: flags.json ?? false,
  });
};

export default run;
