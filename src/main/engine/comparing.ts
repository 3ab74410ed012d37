import { assess, type Assessment } from '../../core/compare';
import type { Pair } from '../../core/compare/pair';
import type { Comparison } from '../../core/protocol/result';
import { CompareThreads } from './compare-threads';
import type { EngineContext } from './context';

const assessments = new WeakMap<Pair, Assessment>();

/** A pair is never changed, so detail and diagnosis reuse what its comparison found. */
export async function assessPair(
  context: EngineContext,
  pair: Pair,
  signal?: AbortSignal,
  onProgress?: (elements: number) => void,
): Promise<Assessment> {
  const threads = context.service(CompareThreads);
  threads.prepare([pair]);
  const assessment =
    assessments.get(pair) ??
    (await assess(pair, { signal, onProgress, workers: (job) => threads.workersFor(job, signal) }));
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
