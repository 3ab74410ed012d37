import { InvalidArgumentError } from 'commander';
import { readTuningValues } from '../../../core/protocol/bench-text';
import type { Setting } from '../../../core/protocol/run';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { wholeNumber, withTimingFlags } from '../timing-flags';

function collectValues(
  text: string,
  earlier: Record<string, Setting[]> = {},
): Record<string, Setting[]> {
  const values = readTuningValues(text);
  if (values) return { ...earlier, ...values };
  throw new InvalidArgumentError('Write it as NAME=A,B,C.');
}

const declare: CommandDeclaration = (define) =>
  withTimingFlags(withRemoteFlag(define('tune', () => import('../commands/tune'))))
    .description('search for the fastest defines and overrides that pass a case')
    .option(
      '--over <NAME=A,B,C>',
      'values to try (repeatable; default: the case\'s "tune")',
      collectValues,
    )
    .option(
      '--max-candidates <N>',
      'search a larger space one name at a time (default: 64)',
      wholeNumber(1),
    )
    .option('--write', 'write the winner into the case, if it is faster');

export default declare;
