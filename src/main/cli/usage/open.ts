import type { CommandDeclaration } from '../program';

const declare: CommandDeclaration = (define) => {
  define('open', () => import('../commands/open'))
    .description('open the window, or with no display print its table here')
    .argument('[files...]', 'cases, kernels, captures, or two dumps to compare');
};

export default declare;
