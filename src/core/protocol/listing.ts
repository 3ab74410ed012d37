import type { CaptureOutline, ListedTensor, TensorStats } from './capture';
import type { OpenOptions } from './open-options';

export interface ListingRequest extends OpenOptions {
  /** An absolute path of a file or folder, or `file#name`. */
  reference: string;
  /** Reads every value. */
  stats?: boolean;
}

export interface TensorFacts extends ListedTensor {
  bytes?: number;
  stats?: TensorStats;
}

export interface TensorListing extends Pick<CaptureOutline, 'format' | 'order' | 'notes'> {
  file: string;
  tensors: TensorFacts[];
}

export interface ListingApi {
  listTensors(request: ListingRequest): Promise<TensorListing>;
}
