import { compare } from '../../core/compare';
import type { Pair } from '../../core/compare/pair';
import type { Comparison } from '../../core/protocol/result';
import type { EngineContext } from './context';

export function comparePair(
  _context: EngineContext,
  pair: Pair,
  signal?: AbortSignal,
): Promise<Comparison> {
  return compare(pair, { signal });
}
