import { InvalidArgumentError } from 'commander';
import type { CommandDeclaration } from '../program';

function collectDefine(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const match = /^([\p{XID_Start}_]\p{XID_Continue}*)(?:=(.*))?$/u.exec(text);
  if (!match) throw new InvalidArgumentError('Write it as NAME=VALUE, or as NAME for a switch.');
  return { ...earlier, [match[1]]: match.at(2) ?? '' };
}

const declare: CommandDeclaration = (define) =>
  define('init', () => import('../commands/init'))
    .description('write a case beside a kernel, matching its bindings to dumps')
    .argument('<kernel>', 'a WGSL file')
    .argument('[dumps...]', 'its inputs, then what it must produce: files, folders or file#name')
    .option(
      '-D, --define <NAME[=VALUE]>',
      'define a macro, or turn a switch on (repeatable)',
      collectDefine,
    )
    .option(
      '-I, --include <FOLDER>',
      'a further folder for #include (repeatable)',
      (folder: string, earlier?: string[]) => [...(earlier ?? []), folder],
    )
    .option('--entry <NAME>', 'the entry point, where there are several');

export default declare;
