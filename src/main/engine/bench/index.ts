import type { BenchApi } from '../../../core/protocol/bench';
import type { EngineContext } from '../context';

export const benchApi = (context: EngineContext): BenchApi => ({
  bench: async (request) => (await import('./bench-case')).benchCase(context, request),
  tune: async (request) => (await import('./tune-case')).tuneCase(context, request),
});
