import { withCaseFlags, withShardFlag } from '../case-flags';
import type { CommandAction } from '../command';
import type { RunFlags } from '../commands/run';
import { startDeviceEarly } from '../early-device';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { withReportFlags } from '../report-flags';

const run: CommandAction<RunFlags> = async (context, operands, flags) => {
  if (!flags.checkFixtures) await startDeviceEarly(context, flags);
  return (await import('../commands/run')).default(context, operands, flags);
};

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(
    withReportFlags(
      withShardFlag(withCaseFlags(define('run', () => Promise.resolve({ default: run }))), 'cases'),
    ),
  )
    .description('run cases, or the shipped case whose layouts fit some captures')
    .argument('<paths...>', 'cases, folders of cases, or captures')
    .option('--sanitize', 'also find bad indices, races, unwritten memory and the first NaN')
    .option('--check-fixtures', 'validate the files with no GPU, and check no numbers')
    .option('--watch', 'run again whenever a file of the case changes');

export default declare;
