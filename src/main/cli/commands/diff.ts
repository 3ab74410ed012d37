import type { DiffRequest } from '../../../core/protocol/diff';
import type { Limits } from '../../../core/protocol/limits';
import { absoluteReference } from '../../engine/absolute-reference';
import { diffApi } from '../../engine/diff';
import { EXIT_CODES, type CommandAction } from '../command';
import { diffText } from '../diff-text';
import { openOptions, type RawFlags } from '../raw-flags';
import { engineFor, type RemoteFlags } from '../remote-flag';
import { sectionFor, type ReportFlags } from '../report-flags';

export type DiffOptions = Limits &
  RawFlags &
  ReportFlags &
  RemoteFlags &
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
  const sides = { got: absoluteReference(got), ref: absoluteReference(ref) };
  const request = { ...sides, limits, map, only, ignore, topK, causes, ...openOptions(options) };
  const { runId, result } = await (await engineFor(context, options, diffApi)).diff(request);
  const section = await sectionFor(context, options, {
    name: `${got} against ${ref}`,
    runId,
    result,
  });
  return {
    exitCode: EXIT_CODES[result.verdict],
    json: result,
    text: () => diffText(result),
    sections: section && [section],
  };
};

export default diff;
