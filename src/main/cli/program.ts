import { Command, CommanderError } from 'commander';
import { findingsOf, InputError } from '../../core/errors';
import { errorResult } from '../../core/protocol/result';
import { EngineContext } from '../engine/context';
import { VERSION } from '../engine/installation';
import { EXIT_CODES, type CommandAction, type ExitCode, type Outcome } from './command';
import { findingText } from './findings-text';
import { ProgressLine } from './progress';
import { reportFlagsIn, wantsReport, type ReportFlags } from './report-flags';

/** Adds one command. Its action is loaded only when it is the one that runs. */
export type DefineCommand = <Options>(
  name: string,
  load: () => Promise<{ default: CommandAction<Options> }>,
) => Command;

export type CommandDeclaration = (define: DefineCommand) => void;

const DECLARATIONS = import.meta.glob<CommandDeclaration>('./usage/*.ts', {
  eager: true,
  import: 'default',
});

function failure(error: unknown): Outcome {
  const findings = findingsOf(error);
  return {
    exitCode: EXIT_CODES.error,
    json: errorResult(findings),
    errors: findings,
    text: () => findings.map(findingText).join('\n'),
  };
}

const usageError = ({ message }: CommanderError): InputError =>
  new InputError({
    problem: message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1'),
    remedy: 'See --help.',
  });

export async function print(outcome: Outcome, asJson: boolean): Promise<void> {
  const text = asJson ? JSON.stringify(outcome.json) : await outcome.text();
  const stream = !asJson && outcome.exitCode === EXIT_CODES.error ? process.stderr : process.stdout;
  if (text !== '') await new Promise((resolve) => stream.write(`${text}\n`, resolve));
}

export async function runProgram(words: string[]): Promise<ExitCode> {
  const asJson = words.includes('--json');
  const progress = new ProgressLine();
  const context = new EngineContext({ progress: (update) => progress.show(update) });
  let outcome: Outcome | undefined;

  const program = new Command('kernelscope')
    .description('Find where and why a GPU kernel is wrong.')
    .version(VERSION)
    .addHelpText('after', '\nExit codes: 0 passed, 1 failed or vacuous, 2 could not run.')
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  const define: DefineCommand = (name, load) =>
    program
      .command(name, { isDefault: name === 'open' })
      .option('--json', 'print one JSON document on standard output, for errors too')
      .action(async function () {
        const flags = this.opts<ReportFlags>();
        const reports = wantsReport(flags) ? await import('./reports') : undefined;
        await reports?.beginReports(flags);
        const { default: action } = await load();
        const options = flags as Parameters<typeof action>[2];
        outcome = await action(context, this.args, options).catch(failure);
        await reports?.writeReports(flags, outcome);
      });
  for (const declare of Object.values(DECLARATIONS)) declare(define);

  try {
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT_CODES.pass;
    outcome = failure(error instanceof CommanderError ? usageError(error) : error);
    const flags = reportFlagsIn(words);
    if (wantsReport(flags))
      await (await import('./reports')).writeErrorReports(flags, outcome.errors);
  }
  progress.clear();
  outcome ??= failure(new Error('No command was given.'));
  await print(outcome, asJson);
  await context.close();
  return outcome.exitCode;
}
