import type { LineSelection } from '../../../core/protocol/mutate';
import type { Shard } from '../../../core/protocol/shard';
import { mutateApi } from '../../engine/mutate';
import type { CaseFlags } from '../case-flags';
import { caseRequests } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { mutationText, type MutationTextOptions } from '../mutation-text';
import { engineFor } from '../remote-flag';
import type { ReportFlags } from '../report-flags';

interface MutateFlags extends CaseFlags, ReportFlags, MutationTextOptions {
  only?: LineSelection[];
  shard?: Shard;
}

const mutate: CommandAction<MutateFlags> = async (context, operands, flags) => {
  const cases = (await caseRequests(context, operands, flags)).map(({ request }) => request);
  const engine = await engineFor(context, flags, mutateApi);
  const report = await engine.mutate({ cases, only: flags.only, shard: flags.shard });
  return {
    exitCode: EXIT_CODES[report.verdict],
    json: report,
    suites:
      flags.junit === undefined ? undefined : [(await import('../junit')).mutationSuite(report)],
    text: () => mutationText(report, flags),
  };
};

export default mutate;
