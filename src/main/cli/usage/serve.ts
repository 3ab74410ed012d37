import type { CommandDeclaration } from '../program';

const declare: CommandDeclaration = (define) =>
  define('serve', () => import('../commands/serve'))
    .description('serve the engine on the standard streams, for the window and --remote')
    .option('--mirror', "accept copies of the caller's files, in a temporary folder")
    .option('--window', 'run at a low priority, and send long lists in parcels');

export default declare;
