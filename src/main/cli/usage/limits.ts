import { withCaseFlags } from '../case-flags';
import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';

const declare: CommandDeclaration = (define) =>
  withCaseFlags(withRemoteFlag(define('limits', () => import('../commands/limits'))))
    .description(
      "propose each expectation's limit from its error and the nearest mutant's or rival's",
    )
    .argument('<case>');

export default declare;
