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

export interface Listing {
  /** A file of one unnamed tensor gives it the name ''. */
  tensors: Tensor[];
  unsupported?: UnsupportedTensor[];
  /** What the reader assumed or left out, in whole sentences. */
  notes?: string[];
  /** Names in the order in which they were computed, where the file records it. */
  runOrder?: string[];
}

/** What a reader may ask of the engine. */
export interface FormatHost {
  /** Opens a file by a path relative to the folder of the one being read. */
  sibling(name: string): Promise<ByteSource>;
  /** The members of a zip archive by path, in stored order. */
  unzip(source: ByteSource): Promise<Map<string, ByteSource>>;
}

export interface FormatReader {
  format: string;
  /** `head` is the start of the file. The name counts only for formats that have no signature. */
  matches(head: Uint8Array, name: string): boolean;
  /** Reads headers only. */
  list(source: ByteSource, host: FormatHost): Promise<Listing>;
}

export const startsWith = (head: Uint8Array, signature: string): boolean =>
  String.fromCharCode(...head.subarray(0, signature.length)) === signature;
