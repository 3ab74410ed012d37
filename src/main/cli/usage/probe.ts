import { InvalidArgumentError } from 'commander';
import { withCaseFlags } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';

function parsed(text: string, pattern: RegExp, advice: string): RegExpExecArray {
  const match = pattern.exec(text.trim());
  if (match) return match;
  throw new InvalidArgumentError(advice);
}

const index = (text: string): number =>
  Number(parsed(text, /^\d+$/, 'Give a whole number, from 0.')[0]);

const ids = (text: string): number[] =>
  parsed(text, /^[[(]?\s*(\d+(?:\s*,\s*\d+)*)\s*[\])]?$/, 'Give whole numbers, as in 3,5.')[1]
    .split(',')
    .map(Number);

function element(text: string): { tensor: string; index: number[] } {
  const [, tensor, within] = parsed(text, /^(.+?)\s*(\[[^[]*\])$/, "Write it as in 'y[3,5]'.");
  return { tensor, index: ids(within) };
}

function line(text: string): { file?: string; line: number } {
  const [, file, number] = parsed(text, /^(?:(.+):)?(\d+)$/, 'Write it as LINE or FILE:LINE.');
  return { file, line: Number(number) };
}

function iteration(text: string, earlier: object[] = []): object[] {
  const [, where, number] = parsed(text, /^(.+)=([1-9]\d*)$/, 'Write it as LINE=N, with N from 1.');
  return [...earlier, { ...line(where), number: Number(number) }];
}

const declare: CommandDeclaration = (define) =>
  withCaseFlags(withRemoteFlag(define('probe', () => import('../commands/probe'))))
    .description('show which invocation wrote an element, and its values line by line')
    .argument('<case>', 'the case. Default: the worst element of its first failure')
    .option('--element <TENSOR[INDEX]>', "such as 'y[3,5]', or 'y[197]' in C order", element)
    .option('--invocation <X,Y,Z>', 'a global_invocation_id to trace in place of the writer', ids)
    .option('--stage <NAME>', 'default: the last that wrote the element')
    .option('--step <INDEX>', 'from 0', index)
    .option('--arm <NAME>', 'default: the first')
    .option(
      '--pass <INDEX>',
      'from 0. Default: the last that wrote the element, or the first',
      index,
    )
    .option(
      '--iteration <LINE=N>',
      'show iteration or call N of the loop or function on that line (repeatable)',
      iteration,
    )
    .option('--plot <EXPRESSION>', "a WGSL expression to show across the invocation's workgroup")
    .option('--line <[FILE:]LINE>', 'where --plot is evaluated. Default: at the store', line)
    .option('--beside <KERNEL>', "also probe this WGSL file, in the place of the stage's kernel");

export default declare;
