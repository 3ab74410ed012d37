import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { DTYPE_NAMES, isDtype, type Dtype } from '../../core/dtypes';
import { InputError } from '../../core/errors';
import { layoutBeside } from '../../core/formats/layout-path';
import { parseRawFormat } from '../../core/formats/raw';
import type { OpenOptions } from '../../core/protocol/open-options';

export interface RawFlags {
  raw?: string;
  shape?: string;
  offset?: string;
  layout?: string;
}

/** The flags that say how to read a file of no known format. */
export const withRawFlags = (command: Command): Command =>
  command
    .option('--raw <dtype>', 'read headerless dumps as this type, such as f32, bf16 or q4_0')
    .option(
      '--shape <sizes>',
      'with --raw: the shape, slowest axis first, such as 32,4096 or -1,4096',
    )
    .option('--offset <bytes>', 'with --raw: bytes to skip at the start')
    .addOption(
      new Option('--layout <file>', 'read dumps as this *.layout.yaml file says').conflicts('raw'),
    );

export function dtypeFlag(flag: string, text: string): Dtype {
  const name = text.toLowerCase();
  if (isDtype(name)) return name;
  throw new InputError({
    place: flag,
    expected: `one of ${DTYPE_NAMES.join(', ')}`,
    found: `"${text}"`,
  });
}

function savedLayout(file: string): string | undefined {
  const path = layoutBeside(file);
  return existsSync(path) ? path : undefined;
}

/** Without flags, a single dump is read by the layout that lies beside it, as in the window. */
export function openOptions(
  { raw, shape, offset, layout: given }: RawFlags,
  singleFile?: string,
): OpenOptions {
  const layout = given ?? (singleFile && savedLayout(singleFile));
  if (raw !== undefined) return { raw: parseRawFormat(dtypeFlag('--raw', raw), shape, offset) };
  if (shape === undefined && offset === undefined) return { layout: layout && resolve(layout) };
  throw new InputError({ problem: '--shape and --offset need --raw DTYPE' });
}
