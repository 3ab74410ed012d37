import { Option, type Command } from 'commander';
import { DTYPE_NAMES, isDtype, type Dtype } from '../../core/dtypes';
import { InputError } from '../../core/errors';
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
    .option('--shape <sizes>', 'with --raw: the shape, slowest axis first, such as 32,4096')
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

function wholeNumber(flag: string, text: string): number {
  if (/^(\d{1,15}|0x[\da-f]{1,12})$/i.test(text)) return Number(text);
  throw new InputError({ place: flag, expected: 'a whole number', found: `"${text}"` });
}

export function openOptions({ raw, shape, offset, layout }: RawFlags): OpenOptions {
  if (raw === undefined) {
    if (shape === undefined && offset === undefined) return { layout };
    throw new InputError({ problem: '--shape and --offset need --raw DTYPE' });
  }
  const sizes = shape?.replace(/^[[(\s]+|[\]),\s]+$/g, '').split(/\s*[,x]\s*|\s+/);
  return {
    raw: {
      dtype: dtypeFlag('--raw', raw),
      shape: sizes?.map((size) => wholeNumber('--shape', size)),
      offset: offset === undefined ? undefined : wholeNumber('--offset', offset),
    },
  };
}
