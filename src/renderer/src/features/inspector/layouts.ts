import { fileName } from '../../../../core/errors';
import { withoutExtension } from '../../../../core/formats/layout-path';
import type { ListedTensor } from '../../../../core/protocol/capture';

export const isLayout = (path: string): boolean => /\.layout\.ya?ml$/i.test(path);

/** The layout of a file that holds this one tensor. */
export function layoutText(
  path: string,
  { dtype, shape }: Pick<ListedTensor, 'dtype' | 'shape'>,
  offset?: number,
): string {
  const name = JSON.stringify(withoutExtension(fileName(path)));
  const fields = [`dtype: ${dtype}`, `shape: [${shape.join(', ')}]`, offset && `offset: ${offset}`];
  return [
    'version: 1',
    '# Fields at the start of the file, which shapes may use:',
    '# header: { rows: i32, columns: i32 }',
    'tensors:',
    `  ${name}: { ${fields.filter(Boolean).join(', ')} }\n`,
  ].join('\n');
}
