import { z } from 'zod';
import { mapping, readDocument } from '../case/document';
import { named, setting, version } from '../case/schema/common';
import { InputError } from '../errors';
import type { BenchResult } from '../protocol/bench';
import { timeName } from '../protocol/bench-text';

const baselineSchema = mapping({
  version,
  adapter: z.string(),
  mode: z.string(),
  cache: z.string(),
  params: named(setting),
  medianUs: named(z.number().positive()),
});

export type Baseline = z.output<typeof baselineSchema>;

export interface BaselineRow {
  name: string;
  baselineUs: number;
  medianUs: number;
  /** The time over the baseline's, less 1. */
  change: number;
  verdict: 'pass' | 'fail';
}

export function baselineOf({
  adapter,
  mode,
  cache,
  params,
  stages,
  totals,
}: BenchResult): Baseline {
  const medianUs = Object.fromEntries(
    [...stages, ...totals].map((work) => [timeName(work), work.medianUs]),
  );
  return { version: 1, adapter: adapter?.name ?? '', mode, cache, params, medianUs };
}

export const readBaseline = (file: string, text: string): Baseline =>
  readDocument(file, text, baselineSchema).spec;

/** Times taken under other conditions would pass or fail for the wrong reason. */
function refuseOtherConditions(file: string, saved: Baseline, now: Baseline): void {
  const shared = Object.keys(saved.params).filter((name) => name in now.params);
  const conditions: [string, (side: Baseline) => unknown][] = [
    ['the adapter', ({ adapter }) => adapter],
    ['the mode', ({ mode }) => mode],
    ['the cache', ({ cache }) => cache],
    ...shared.map((name): (typeof conditions)[number] => [
      `the param ${name}`,
      ({ params }) => params[name],
    ]),
    ['the stages', ({ medianUs }) => Object.keys(medianUs).sort().join(', ')],
  ];
  for (const [what, of] of conditions) {
    if (of(saved) === of(now)) continue;
    throw new InputError({
      file,
      problem: `it was saved with ${what} ${String(of(saved))}, and this run has ${String(of(now))}`,
      remedy: 'Run as it was saved, or save a new baseline.',
    });
  }
}

/** A row fails where its median is over the limit and noise cannot explain the rise. */
export function againstBaseline(
  file: string,
  saved: Baseline,
  result: BenchResult,
  maxSlowdown: number,
): BaselineRow[] {
  refuseOtherConditions(file, saved, baselineOf(result));
  return [...result.stages, ...result.totals].map((work) => {
    const { medianUs, intervalUs } = work;
    const name = timeName(work);
    const baselineUs = saved.medianUs[name];
    const change = medianUs / baselineUs - 1;
    const isSlower = change > maxSlowdown && intervalUs[0] > baselineUs;
    return { name, baselineUs, medianUs, change, verdict: isSlower ? 'fail' : 'pass' };
  });
}
