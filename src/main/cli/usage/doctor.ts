import type { CommandDeclaration } from '../program';

const declare: CommandDeclaration = (define) =>
  define('doctor', () => import('../commands/doctor')).description(
    'list adapters, features and limits, or what to install',
  );

export default declare;
