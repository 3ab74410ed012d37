import { LRUCache } from 'lru-cache';
import { assess, type Assessment } from '../../core/compare';
import type { Margins } from '../../core/compare/margins';
import { levelsOf } from '../../core/compare/measure';
import type { Pair } from '../../core/compare/pair';
import type { Comparison } from '../../core/protocol/result';
import { CompareThreads } from './compare-threads';
import type { EngineContext } from './context';

const assessments = new WeakMap<Pair, Assessment>();

/** Diagnosis needs the means of a failing row, which would otherwise take another pass over it. */
const keptMeans = new LRUCache<Margins, true>({
  maxSize: 2 ** 23,
  dispose: (_, margins) => margins.shed(),
});

function settle({ comparison, measurement, overall }: Assessment): void {
  for (const level of levelsOf(overall)) if (level !== measurement) level.margins.shed();
  const margins = measurement?.margins;
  if (!margins?.sheddable) return;
  // A size of its own for each entry bounds their number too.
  if (comparison.verdict === 'fail')
    keptMeans.set(margins, true, { size: margins.sheddable + 1024 });
  if (!keptMeans.has(margins)) margins.shed();
}

/** A pair is never changed, so detail and diagnosis reuse what its comparison found. */
export async function assessPair(
  context: EngineContext,
  pair: Pair,
  signal?: AbortSignal,
  onProgress?: (elements: number) => void,
): Promise<Assessment> {
  const threads = context.service(CompareThreads);
  threads.prepare([pair]);
  const known = assessments.get(pair);
  if (known) return known;
  const assessment = await assess(pair, {
    signal,
    onProgress,
    workers: (job) => threads.workersFor(job, signal),
  });
  settle(assessment);
  assessments.set(pair, assessment);
  return assessment;
}

export async function comparePair(
  context: EngineContext,
  pair: Pair,
  signal?: AbortSignal,
): Promise<Comparison> {
  return { ...(await assessPair(context, pair, signal)).comparison };
}
