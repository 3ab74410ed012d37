import { InvalidArgumentError, Option } from 'commander';
import type { CommandDeclaration } from '../program';
import { withRawFlags } from '../raw-flags';
import { withRemoteFlag } from '../remote-flag';
import { withReportFlags } from '../report-flags';

function amount(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (Number.isFinite(value) && value >= 0) return value;
  throw new InvalidArgumentError('Expected a number from 0, such as 1e-4.');
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const choice = (flags: string, description: string, ...choices: string[]): Option =>
  new Option(flags, description).choices(choices);

const declare: CommandDeclaration = (define) => {
  withRemoteFlag(withReportFlags(withRawFlags(define('diff', () => import('../commands/diff')))))
    .description('compare two dumps, with no GPU')
    .argument('<got>', 'a file, a folder or file#name')
    .argument('<ref>', 'the same, from the implementation that you trust')
    .option('--map <got=ref>', "pair names, such as 'blk.*=layers.*' (repeatable)", repeated)
    .option(
      '--only <pattern>',
      'compare only names that match; * is any text (repeatable)',
      repeated,
    )
    .option('--ignore <pattern>', 'leave out names that match (repeatable)', repeated)
    .option('--top-k <k>', 'treat every tensor as logits, and compare its k highest', amount)
    .option('--no-causes', 'do not look for the cause of a failing row')
    .optionsGroup('Limits (all that are set must hold):')
    .addOption(
      choice('--precision <type>', 'the type of the arithmetic', 'f32', 'f16', 'bf16', 'q8'),
    )
    .option('--rel-l1 <r>', 'relative L1 of the tensor; a line may have 4r, an element 10r', amount)
    .option('--atol <a>', '|got - ref| <= atol + rtol * |ref|, as in NumPy', amount)
    .option('--rtol <r>', 'see --atol', amount)
    .option('--ulp <n>', 'steps of the coarser type', amount)
    .option('--nmse <e>', 'squared error over squared reference, as in ggml', amount)
    .option('--exact', 'the same bits')
    .addOption(choice('--preset <name>', 'the limits of torch.testing.assert_close', 'torch'))
    .addOption(choice('--non-finite <rule>', 'match accepts the same NaN or Inf', 'fail', 'match'))
    .addOption(choice('--subnormals <rule>', 'flush accepts 0 for a subnormal', 'keep', 'flush'))
    .addOption(choice('--zeros <rule>', 'an all-zero reference is meant', 'expected'));
};

export default declare;
