import type { TuneResult } from '../../../core/protocol/bench';
import type { Finding } from '../../../core/protocol/result';
import type { Setting } from '../../../core/protocol/run';
import { benchApi } from '../../engine/bench';
import { writeWhole } from '../../engine/atomic-write';
import { TextSnapshot } from '../../engine/text-snapshot';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { engineFor } from '../remote-flag';
import { timingRequest, type TimingFlags } from '../timing-flags';
import { tuneText } from '../tune-text';

interface TuneFlags extends TimingFlags {
  over?: Record<string, Setting[]>;
  maxCandidates?: number;
  write?: boolean;
}

/** Gives the reason if it cannot. */
async function writeWinner(
  rewrite: NonNullable<TuneResult['rewrite']>,
): Promise<Finding | undefined> {
  if ('refused' in rewrite) return rewrite.refused;
  const { file, before, after } = rewrite;
  if (new TextSnapshot().readText(file) !== before)
    return {
      kind: 'input',
      message: 'The case changed during the search, so nothing was written.',
      file,
    };
  await writeWhole(file, after);
  return undefined;
}

const tune: CommandAction<TuneFlags> = async (context, [path], flags) => {
  const { over, maxCandidates, write } = flags;
  const request = { ...timingRequest(caseRequest(path, flags), flags), over, maxCandidates };
  const { rewrite, ...tuned } = await (await engineFor(context, flags, benchApi)).tune(request);
  const refusal = write && rewrite ? await writeWinner(rewrite) : undefined;
  const written = Boolean(write && rewrite && !refusal);
  const result: TuneResult = refusal
    ? { ...tuned, verdict: 'error', findings: [...tuned.findings, refusal] }
    : tuned;
  return {
    exitCode: EXIT_CODES[result.verdict],
    json: { ...result, written },
    text: () => tuneText(result, written),
  };
};

export default tune;
