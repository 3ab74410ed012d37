import { Option } from 'commander';
import { collectAssignment } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { percentage, withTimingFlags } from '../timing-flags';

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(withTimingFlags(define('bench', () => import('../commands/bench'))))
    .description('check a case, then time its stages')
    .option('--against <KERNEL>', 'time this kernel as side B, in turns with the case')
    .option('--stage <NAME>', 'the stage that it replaces (default: the only one)')
    .option('--through <NAME>', 'the last stage that it replaces, if it fuses several')
    .option('-D, --define <NAME=VALUE>', 'a define of side B (repeatable)', collectAssignment)
    .option('--override <NAME=VALUE>', 'an override of side B (repeatable)', collectAssignment)
    .option('--roofline', "measure the adapter's ceilings, and place each stage under them")
    .option('--save-baseline <FILE>', 'keep the times')
    .option('--baseline <FILE>', 'exit 1 if a stage is slower than in this file')
    .option('--max-slowdown <PERCENT>', 'by more than this (default: 10)', percentage)
    .addOption(
      new Option(
        '--unchecked',
        'time without checking, for an experiment; never exits 0',
      ).conflicts(['saveBaseline']),
    );

export default declare;
