import { assess, type Assessment } from '../../core/compare';
import type { Pair } from '../../core/compare/pair';
import type { Comparison } from '../../core/protocol/result';
import type { EngineContext } from './context';

const assessments = new WeakMap<Pair, Assessment>();

/** A pair is never changed, so detail and diagnosis reuse what its comparison found. */
export async function assessPair(
  _context: EngineContext,
  pair: Pair,
  signal?: AbortSignal,
  onProgress?: (elements: number) => void,
): Promise<Assessment> {
  const assessment = assessments.get(pair) ?? (await assess(pair, { signal, onProgress }));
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
