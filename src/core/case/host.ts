import type { Dtype } from '../dtypes';
import type { Setting } from '../protocol/run';
import type { ByteSource } from '../tensor/byte-source';
import type { Tensor } from '../tensor/tensor';

/** `identity` is equal exactly where the stored data is the same, and changes when it changes. */
export type StoredBytes = { source: ByteSource; identity: string };
export type StoredTensor = { tensor: Tensor; identity: string };

export interface ModuleCall {
  file: string;
  exported: string;
  inputs: Record<string, Tensor>;
  params: Record<string, Setting>;
  /** The type that the case declares for the result. Unset: whatever the function returns. */
  dtype?: Dtype;
  shape: readonly number[];
}

/** All that a case needs of the world. Paths are absolute. */
export interface CaseHost {
  /** Joins and normalises, as `resolve` of `node:path` does. */
  resolve: (...parts: string[]) => string;
  /** Undefined where there is no such file. */
  readText: (path: string) => string | undefined;
  /** `file` or `file#name`. A file of no known format comes back as its bytes. */
  openTensor(reference: string): Promise<StoredTensor | StoredBytes>;
  openBytes(path: string): Promise<StoredBytes>;
  /** Gives a text that changes whenever the module, or a file that it imports, does. */
  loadModule(path: string): Promise<string>;
  callModule(call: ModuleCall, signal: AbortSignal): Promise<Tensor>;
}
