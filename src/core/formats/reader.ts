import type { Dtype } from '../dtypes';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import type { Tensor } from '../tensor/tensor';

/** A tensor that is listed but cannot be decoded. */
export interface UnsupportedTensor {
  name: string;
  /** As the file spells it. */
  dtype: string;
  shape: readonly number[];
  reason: string;
}

export type Entry = Tensor | UnsupportedTensor;

export const isReadable = (entry: Entry): entry is Tensor => 'source' in entry;

export interface Listing {
  format: string;
  /** A file of one unnamed tensor gives it the name ''. */
  entries: Entry[];
  /** What the reader assumed or left out, in whole sentences. */
  notes?: string[];
  /** Names in the order in which they were computed, where the file records it. */
  runOrder?: string[];
}

/** What a reader may ask of the engine. */
export interface FormatHost {
  /** Opens a file in the folder of the one being read. */
  sibling(name: string): Promise<ByteSource>;
  /** The members of a zip archive by path, in stored order. */
  unzip(source: ByteSource): Promise<Map<string, ByteSource>>;
  /** The type that the user gave for data that does not name its own. */
  rawDtype?: Dtype;
}

export interface FormatReader {
  /** `head` is the start of the file. The name counts only for formats that have no signature. */
  matches(head: Uint8Array, name: string): boolean;
  /** Reads headers only, where the format has them. */
  list(source: ByteSource, host: FormatHost): Promise<Listing>;
}

/** The file may be a raw dump, which needs a type or a layout. */
export class UnknownFormatError extends InputError {
  constructor(file: string) {
    super({
      file,
      problem: 'no known format',
      remedy: 'For a raw dump, give its type with --raw DTYPE or its layout with --layout FILE.',
    });
  }
}

/** The file is text, but of another kind than a dump. */
export class NoNumbersError extends InputError {
  constructor(file: string) {
    super({ file, problem: 'it holds no table or array of numbers' });
  }
}

export const startsWith = (head: Uint8Array, signature: string): boolean =>
  String.fromCharCode(...head.subarray(0, signature.length)) === signature;

export const unsupportedType = (
  name: string,
  dtype: string,
  shape: readonly number[],
): UnsupportedTensor => ({ name, dtype, shape, reason: `the type ${dtype} is not supported` });

/** The stored order as the run order, unless it is alphabetical and so says nothing of the run. */
export function storedOrder(entries: readonly Entry[]): string[] | undefined {
  const names = entries.map(({ name }) => name);
  return names.some((name, at) => at > 0 && name < names[at - 1]) ? names : undefined;
}
