import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';
import { withRawFlags } from '../raw-flags';

const declare: CommandDeclaration = (define) => {
  withRawFlags(
    withRemoteFlag(define('info', () => import('../commands/info')))
      .description('list the tensors of a file or folder')
      .argument('<file>', 'a capture, a folder of them, or file#name')
      .option('--stats', 'also read every value: range, mean, and NaN and infinity counts'),
  );
};

export default declare;
