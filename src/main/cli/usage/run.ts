import { withCaseFlags, withShardFlag } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { withReportFlags } from '../report-flags';

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(
    withReportFlags(
      withShardFlag(withCaseFlags(define('run', () => import('../commands/run'))), 'cases'),
    ),
  )
    .description('run cases, or the shipped case whose layouts fit some captures')
    .argument('<paths...>', 'cases, folders of cases, or captures')
    .option('--sanitize', 'also find bad indices, races, unwritten memory and the first NaN')
    .option('--check-fixtures', 'validate the files with no GPU, and check no numbers')
    .option('--watch', 'run again whenever a file of the case changes');

export default declare;
