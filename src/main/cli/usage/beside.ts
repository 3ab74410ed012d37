import { InvalidArgumentError } from 'commander';
import { withCaseFlags } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';

function index(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, from 0.');
}

const declare: CommandDeclaration = (define) =>
  withCaseFlags(withRemoteFlag(define('beside', () => import('../commands/beside'))))
    .description('run a second kernel, B, beside a stage, and compare the two bit for bit')
    .argument('<case>', 'the case, whose own kernels are A')
    .argument('[kernel]', 'the WGSL file of B')
    .option('--head', "B is the stage's kernel as git HEAD has it")
    .option('--stage <NAME>', 'the stage that B replaces, where the case has several')
    .option('--through <NAME>', 'the last stage of a run that a fused B replaces')
    .option('--pass <INDEX>', 'the one pass of the stage that B replaces, from 0', index)
    .option('--entry <NAME>', "B's entry point")
    .option('--defines <YAML>', "B's own defines, such as 'TILE: 32'")
    .option('--overrides <YAML>', "B's own override constants")
    .option('--bind <YAML>', "B's own bindings, such as 'x: hidden'")
    .option('--workgroups <COUNTS>', "B's own dispatch, such as 'ceil(N / 128), M'")
    .option('--sanitize', 'look for bad indices and races on both sides')
    .option('--identical', 'fail unless A and B give the same bits');

export default declare;
