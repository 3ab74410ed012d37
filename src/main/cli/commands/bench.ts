import { resolve } from 'node:path';
import {
  againstBaseline,
  baselineOf,
  readBaseline,
  type Baseline,
} from '../../../core/bench/baseline';
import { readCase } from '../../../core/case/load';
import { InputError } from '../../../core/errors';
import type { BenchRequest } from '../../../core/protocol/bench';
import { benchApi } from '../../engine/bench';
import { writeWhole } from '../../engine/atomic-write';
import { TextSnapshot } from '../../engine/text-snapshot';
import { benchText } from '../bench-text';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { engineFor } from '../remote-flag';
import { timingRequest, type TimingFlags } from '../timing-flags';

const DEFAULT_MAX_SLOWDOWN = 0.1;

interface BenchFlags extends TimingFlags {
  against?: string;
  stage?: string;
  through?: string;
  define?: Record<string, string>;
  override?: Record<string, string>;
  roofline?: boolean;
  unchecked?: boolean;
  baseline?: string;
  saveBaseline?: string;
  maxSlowdown?: number;
}

function onlyStage(file: string): string {
  const { stages } = readCase(file, new TextSnapshot()).spec;
  const names = stages.filter(({ shader, passes }) => shader ?? passes).map(({ name }) => name);
  if (names.length === 1) return names[0];
  throw new InputError({
    file,
    problem: `it has the stages ${names.join(', ')}`,
    remedy: 'Name the one to replace with --stage.',
  });
}

function sideB(file: string, flags: BenchFlags): BenchRequest['against'] {
  const { against, stage, through, define: defines, override: overrides } = flags;
  if (against !== undefined) {
    const shader = resolve(against);
    return { swap: { stage: stage ?? onlyStage(file), through, shader, defines, overrides } };
  }
  if (stage ?? through) throw new InputError({ problem: '--stage and --through need --against' });
  return (defines ?? overrides) && { defines, overrides };
}

function loadBaseline(file: string): Baseline {
  const text = new TextSnapshot().readText(resolve(file));
  if (text !== undefined) return readBaseline(file, text);
  throw new InputError({ file, problem: 'no such file', remedy: 'Make it with --save-baseline.' });
}

const bench: CommandAction<BenchFlags> = async (context, [path], flags) => {
  const { baseline: file, saveBaseline, maxSlowdown = DEFAULT_MAX_SLOWDOWN } = flags;
  if (file === undefined && flags.maxSlowdown !== undefined)
    throw new InputError({ problem: '--max-slowdown needs --baseline' });
  const saved = file === undefined ? undefined : { file, times: loadBaseline(file) };
  const timed = await (
    await engineFor(context, flags, benchApi)
  ).bench({
    ...timingRequest(caseRequest(path, flags), flags),
    against: sideB(resolve(path), flags),
    unchecked: flags.unchecked,
    ceilings: flags.roofline,
  });
  const baseline =
    saved && timed.stages.length > 0
      ? againstBaseline(saved.file, saved.times, timed, maxSlowdown)
      : undefined;
  const isSlower = baseline?.some(({ verdict }) => verdict === 'fail');
  const result = { ...timed, verdict: isSlower ? 'fail' : timed.verdict, baseline };
  if (saveBaseline !== undefined && result.verdict === 'pass') {
    const text = `${JSON.stringify(baselineOf(result), null, 2)}\n`;
    await writeWhole(saveBaseline, text);
  }
  return { exitCode: EXIT_CODES[result.verdict], json: result, text: () => benchText(result) };
};

export default bench;
