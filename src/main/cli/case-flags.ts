import { InvalidArgumentError, type Command } from 'commander';
import type { RemoteFlags } from './remote-flag';
import type { Shard } from '../../core/protocol/shard';
import { HARD_INPUTS, type Draws, type HardInputs } from '../../core/protocol/sweep';

/** What every command that runs a case takes. */
export interface CaseFlags extends RemoteFlags, Draws {
  set?: Record<string, string>;
  tensor?: Record<string, string>;
  adapter?: string;
  subgroupSize?: number;
  timeout?: number;
}

export function collectAssignment(
  text: string,
  earlier: Record<string, string> = {},
): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0.');
}

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };

export function hardInputs(text: string): HardInputs {
  const kind = HARD_INPUTS.find((name) => name === text.trim());
  if (kind) return kind;
  throw new InvalidArgumentError(`Hard inputs are ${HARD_INPUTS.join(', ')}.`);
}

function shard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Write it as I/N, with I from 1 to N.');
}

export const withShardFlag = (command: Command, items: string): Command =>
  command.option('--shard <I/N>', `run only part I of N equal parts of the ${items}`, shard);

export const withCaseFlags = (command: Command): Command =>
  command
    .option('--set <NAME=VALUE>', 'override a param (repeatable)', collectAssignment)
    .option(
      '--tensor <NAME=FILE>',
      'take a tensor or capture from another file (repeatable)',
      collectAssignment,
    )
    .option(
      '--adapter <NAME>',
      'gpu, lavapipe, swiftshader or part of a name (default: the fastest)',
    )
    .option('--subgroup-size <LANES>', "lavapipe's subgroup width: 4, 8 or 16", wholeNumber(1))
    .option(
      '--seed <NUMBER>',
      'draw the random tensors anew (default: 0, as written)',
      wholeNumber(0),
    )
    .option('--inputs <KIND>', `make them hard: ${HARD_INPUTS.join(', ')}`, hardInputs)
    .option('--timeout <SECONDS>', 'stop a stage that takes longer (default: 30)', seconds)
    .addHelpText(
      'after',
      "\nA case's TypeScript module is code, and runs with your rights, as in a test runner.",
    );
