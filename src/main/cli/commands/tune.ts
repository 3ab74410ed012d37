import writeFileAtomic from 'write-file-atomic';
import type { TuneResult } from '../../../core/protocol/bench';
import type { Finding } from '../../../core/protocol/result';
import type { Setting } from '../../../core/protocol/run';
import { tuneCase } from '../../engine/bench/tune-case';
import { onFile } from '../../engine/file-source';
import { TextSnapshot } from '../../engine/text-snapshot';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { timingRequest, type TimingFlags } from '../timing-flags';
import { tuneText } from '../tune-text';

interface TuneFlags extends TimingFlags {
  over?: Record<string, Setting[]>;
  maxCandidates?: number;
  write?: boolean;
}

/** Gives the reason if it cannot. */
function writeWinner(rewrite: NonNullable<TuneResult['rewrite']>): Finding | undefined {
  if ('refused' in rewrite) return rewrite.refused;
  const { file, before, after } = rewrite;
  if (new TextSnapshot().readText(file) !== before)
    return {
      kind: 'input',
      message: 'The case changed during the search, so nothing was written.',
      file,
    };
  onFile(file, () => writeFileAtomic.sync(file, after));
  return undefined;
}

const tune: CommandAction<TuneFlags> = async (context, [path], flags) => {
  const { over, maxCandidates, write } = flags;
  const request = { ...timingRequest(caseRequest(path, flags), flags), over, maxCandidates };
  const { rewrite, ...tuned } = await tuneCase(context, request);
  const refusal = write && rewrite ? writeWinner(rewrite) : undefined;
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
