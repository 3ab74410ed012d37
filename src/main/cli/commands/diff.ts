import type { DiffRequest } from '../../../core/protocol/diff';
import type { Limits } from '../../../core/protocol/limits';
import { diffApi } from '../../engine/diff';
import { EXIT_CODES, type CommandAction } from '../command';
import { diffText } from '../diff-text';
import { openOptions, type RawFlags } from '../raw-flags';

export type DiffOptions = Limits &
  RawFlags &
  Pick<DiffRequest, 'map' | 'only' | 'ignore' | 'topK' | 'causes'>;

const diff: CommandAction<DiffOptions> = async (context, [got, ref], options) => {
  const { map, only, ignore, topK, causes } = options;
  const { precision, relL1, atol, rtol, ulp, nmse, exact, preset } = options;
  const { nonFinite, subnormals, zeros } = options;
  const limits = {
    precision,
    relL1,
    atol,
    rtol,
    ulp,
    nmse,
    exact,
    preset,
    nonFinite,
    subnormals,
    zeros,
  };
  const request = { got, ref, limits, map, only, ignore, topK, causes, ...openOptions(options) };
  const { result } = await diffApi(context).diff(request);
  return { exitCode: EXIT_CODES[result.verdict], json: result, text: () => diffText(result) };
};

export default diff;
