import type { CommandDeclaration } from '../program';
import { withRemoteFlag } from '../remote-flag';

const declare: CommandDeclaration = (define) =>
  withRemoteFlag(define('doctor', () => import('../commands/doctor'))).description(
    'list adapters, features and limits, or what to install',
  );

export default declare;
