import { InvalidArgumentError } from 'commander';
import type { Setting } from '../../../core/protocol/run';
import { collectAssignment } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { wholeNumber, withTimingFlags } from '../timing-flags';

/** `2.0` stays text, since it is not `2` to WGSL. */
function settingOf(text: string): Setting {
  if (text === '') throw new InvalidArgumentError('A value is empty.');
  if (text === 'true' || text === 'false') return text === 'true';
  return String(Number(text)) === text ? Number(text) : text;
}

function collectValues(
  text: string,
  earlier: Record<string, Setting[]> = {},
): Record<string, Setting[]> {
  const [[name, list]] = Object.entries(collectAssignment(text));
  return { ...earlier, [name]: list.split(',').map((value) => settingOf(value.trim())) };
}

const declare: CommandDeclaration = (define) =>
  withTimingFlags(define('tune', () => import('../commands/tune')))
    .description('search for the fastest defines and overrides that pass a case')
    .option(
      '--over <NAME=A,B,…>',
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
