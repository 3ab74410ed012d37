import type { ModuleCall } from '../../../core/case/host';
import type { Dtype } from '../../../core/dtypes';
import type { Location } from '../../../core/errors';

export interface PlainTensor {
  dtype: Dtype;
  shape: readonly number[];
  bytes: Uint8Array;
}

export interface WorkerRequest {
  file: string;
  unsaved: Record<string, string>;
  /** Unset: only load the module. */
  call?: Omit<ModuleCall, 'inputs' | 'file'> & { inputs: Record<string, PlainTensor> };
}

/** By path, the `version` of the module and of each file that it imports or has sought in vain. */
export type ModuleTexts = Record<string, string | undefined>;

export type WorkerReply = { texts: ModuleTexts } & (
  { result?: PlainTensor } | { problem: string; location: Location }
);
