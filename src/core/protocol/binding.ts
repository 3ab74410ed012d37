import type { TensorStats } from './capture';
import type { RunRequest } from './run';

/** A tensor of a case, as one stage leaves it. */
export interface BindingRequest extends RunRequest {
  stage: string;
  tensor: string;
  /** Where the stage does not run at this step or in this arm, its first run stands in. */
  step: number;
  arm?: string;
}

export interface BindingApi {
  bindingStats(request: BindingRequest): Promise<TensorStats & { step: number }>;
}
