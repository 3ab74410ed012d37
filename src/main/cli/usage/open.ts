import type { CommandDeclaration } from '../program';

const declare: CommandDeclaration = (define) => {
  define('open', () => import('../commands/open'))
    .description('Open the window. With no display, print the same table here.')
    .argument('[files...]', 'cases, kernels, captures, or two dumps to compare');
};

export default declare;
