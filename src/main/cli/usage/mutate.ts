import { resolve } from 'node:path';
import type { LineSelection } from '../../../core/protocol/mutate';
import { withCaseFlags, withShardFlag } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { withJunitFlag } from '../report-flags';

function collectLines(text: string, earlier: LineSelection[] = []): LineSelection[] {
  const lines = /:(\d+)(?:(?:-|\.\.)(\d+))?$/.exec(text);
  const file = resolve(text.slice(0, lines?.index));
  if (!lines) return [...earlier, { file }];
  return [...earlier, { file, first: Number(lines[1]), last: Number(lines.at(2) ?? lines[1]) }];
}

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(
    withJunitFlag(
      withShardFlag(withCaseFlags(define('mutate', () => import('../commands/mutate'))), 'mutants'),
    ),
  )
    .description('make small faults in the kernels, and report those that no case catches')
    .argument('<paths...>', 'cases or folders of cases, which test their kernels together')
    .option('--only <FILE[:LINE[-LINE]]>', 'mutate only this code (repeatable)', collectLines)
    .option('--all', 'list killed, invalid and waived mutants too')
    .option('--waivers', 'print a waiver for each survivor, to paste and give a reason');

export default declare;
