import type { CommandDeclaration } from '../program';
import { withRawFlags } from '../raw-flags';

const declare: CommandDeclaration = (define) => {
  withRawFlags(
    define('convert', () => import('../commands/convert'))
      .description('write one tensor as a .npy file, decoded and in C order')
      .argument('<source>', 'a file of one tensor, or file#name')
      .argument('<out.npy>', 'the file to write')
      .option('--dtype <dtype>', 'the type to write (default: the same, or f32 if NumPy lacks it)'),
  );
};

export default declare;
