import { InvalidArgumentError, Option, type Command } from 'commander';
import { CACHE_STATES, type CacheState, type TimingSettings } from '../../core/protocol/bench';
import type { RunRequest } from '../../core/protocol/run';
import { withCaseFlags, type CaseFlags } from './case-flags';

export interface TimingFlags extends CaseFlags {
  native?: boolean;
  cache?: CacheState;
  spread?: number;
  seconds?: number;
  step?: number;
}

export function amount(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) < Infinity) return Number(text);
  throw new InvalidArgumentError('Give a number of 0 or more.');
}

export const percentage = (text: string): number => amount(text.replace(/%$/, '')) / 100;

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of ${least} or more.`);
  };

export const withTimingFlags = (command: Command): Command =>
  withCaseFlags(command)
    .argument('<case>', 'a case file')
    .option(
      '--native',
      'after a clean sanitizer run, turn off bounds clamping and workgroup zeroing',
    )
    .addOption(
      new Option('--cache <STATE>', 'what each sample finds in the cache (default: cold)').choices(
        CACHE_STATES,
      ),
    )
    .option('--spread <PERCENT>', 'sample until each median is this sure (default: 1)', percentage)
    .option('--seconds <SECONDS>', 'or for this long (default: 2)', amount)
    .option('--step <N>', 'time this step (default: 0)', wholeNumber(0));

export const timingRequest = (
  request: RunRequest,
  { native, cache, spread, seconds, step }: TimingFlags,
): RunRequest & TimingSettings => ({
  ...request,
  adapter: { ...request.adapter, native },
  cache,
  spread,
  seconds,
  step,
});
