import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';
import { npy } from './npy';
import type { FormatReader } from './reader';

export const READERS: readonly FormatReader[] = [npy];

const HEAD_BYTES = 512;

/** The file may be a raw dump, which needs a type or a layout. */
export class UnknownFormatError extends InputError {
  constructor(file: string) {
    super({
      file,
      problem: 'no known format',
      remedy:
        'If it is a raw dump, give its type with --raw DTYPE or its layout with --layout FILE.',
    });
  }
}

export async function readerFor(source: ByteSource): Promise<FormatReader | undefined> {
  const head = await readRange(source, 0, Math.min(source.size, HEAD_BYTES));
  return READERS.find((reader) => reader.matches(head, source.name));
}
