import { Option } from 'commander';
import { collectAssignment } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(define('pins', () => import('../commands/pins')))
    .description("check each entry point's code and resources against a lock file, with no GPU")
    .argument('<paths...>', 'cases, folders of cases, or WGSL files')
    .option(
      '--lock <FILE>',
      'the lock file (default: NAME.pins.yaml, or kernels.pins.yaml in a folder)',
    )
    .option('--update', 'write the lock file; beside a mode, only if the check passes')
    .option('--added-only', 'accept new entry points, and no other difference')
    .addOption(
      new Option('--resources-only', 'accept changes to code that move no resource').conflicts(
        'addedOnly',
      ),
    )
    .option('--set <NAME=VALUE>', 'override a param of the cases (repeatable)', collectAssignment)
    .option(
      '-D, --define <NAME=VALUE>',
      'a define for the WGSL files (repeatable)',
      collectAssignment,
    );

export default declare;
