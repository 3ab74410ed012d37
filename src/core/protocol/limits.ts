/** What an expectation or the flags of `diff` may set. All that is set must hold. */
export interface Limits {
  precision?: 'f32' | 'f16' | 'bf16' | 'q8';
  relL1?: number;
  atol?: number;
  rtol?: number;
  ulp?: number;
  nmse?: number;
  exact?: boolean;
  preset?: 'torch';
  nonFinite?: 'fail' | 'match';
  subnormals?: 'keep' | 'flush';
  /** An all-zero reference is meant, so it does not make the check vacuous. */
  zeros?: 'expected';
}
