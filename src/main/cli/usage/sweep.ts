import { InvalidArgumentError } from 'commander';
import { DEFAULT_SWEEP_POINTS, HARD_INPUTS, type HardInputs } from '../../../core/protocol/sweep';
import {
  collectAssignment,
  hardInputs,
  wholeNumber,
  withCaseFlags,
  withShardFlag,
} from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { withJunitFlag } from '../report-flags';

function collectRange(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const all = collectAssignment(text, earlier);
  if (Object.keys(all).length > Object.keys(earlier).length) return all;
  throw new InvalidArgumentError('That param has a range already. Join the two with a comma.');
}

const collectInputs = (text: string, earlier: HardInputs[] = []): HardInputs[] => [
  ...earlier,
  ...(text === 'all' ? HARD_INPUTS : text.split(',').map(hardInputs)),
];

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(
    withJunitFlag(
      withShardFlag(withCaseFlags(define('sweep', () => import('../commands/sweep'))), 'points'),
    ),
  )
    .description('run a case over ranges of params, and shrink a failure to the smallest')
    .argument('<case>', 'a case whose references follow its params')
    .option('--over <NAME=RANGE>', '1..300, 32..1024:32 or a,b,c (repeatable)', collectRange)
    .option('--seeds <COUNT>', 'run each combination with this many seeds', wholeNumber(1))
    .option(
      '--hard <KINDS>',
      `also with hard inputs: all, or ${HARD_INPUTS.join(',')}`,
      collectInputs,
    )
    .option('--every-adapter', "also on every adapter, and at lavapipe's subgroup widths")
    .option(
      '--points <COUNT>',
      `the most combinations of params (default: ${DEFAULT_SWEEP_POINTS})`,
      wholeNumber(1),
    )
    .option('--sanitize', 'also fail a point on a bad index or a race');

export default declare;
