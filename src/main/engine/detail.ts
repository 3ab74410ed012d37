import { LRUCache } from 'lru-cache';
import type { Measurement } from '../../core/compare';
import { smallestLimits } from '../../core/compare/smallest-limits';
import { elementDetail } from '../../core/detail/element';
import { errorTile, nextMismatch } from '../../core/detail/error-map';
import { overviewOf, type Overview } from '../../core/detail/overview';
import { InputError } from '../../core/errors';
import type { DetailApi, ElementDetail, RowAddress } from '../../core/protocol/detail';
import type { Tensor } from '../../core/tensor/tensor';
import { assessPair } from './comparing';
import type { EngineContext } from './context';

const KEPT_OVERVIEWS = 4;

const outline = ({ dtype, shape, source }: Tensor) => ({ dtype, shape, source: source.name });

export function detailApi(context: EngineContext): DetailApi {
  const overviews = new LRUCache<Measurement, Promise<Overview>>({
    max: KEPT_OVERVIEWS,
    memoMethod: overviewOf,
  });

  async function assessed({ runId, row }: RowAddress) {
    const pair = context.results.pair(runId, row);
    return pair && assessPair(context, pair);
  }

  async function measured(address: RowAddress): Promise<Measurement> {
    const measurement = (await assessed(address))?.measurement;
    if (!measurement) throw new InputError({ problem: 'This row compared no elements' });
    return measurement;
  }

  return {
    async rowDetail(address) {
      const assessment = await assessed(address);
      const measurement = assessment?.measurement;
      if (!measurement) return null;
      const { job, shape, mismatches } = measurement;
      const overview = await overviews.memo(measurement);
      const worst: ElementDetail[] = [];
      for (const flat of overview.worst) worst.push(await elementDetail(measurement, flat));
      return {
        shape: [...shape],
        got: outline(job.pair.got),
        ref: outline(job.pair.ref),
        map: overview.map,
        histogram: overview.histogram,
        first: mismatches.count > 0 ? await elementDetail(measurement, mismatches.first) : null,
        worst,
        smallestLimits: smallestLimits(assessment),
      };
    },
    errorTile: (address, viewport, lane) =>
      context.lanes.run(lane, async (signal) => {
        const measurement = await measured(address);
        const overview = await overviews.memo(measurement);
        signal.throwIfAborted();
        return errorTile(measurement, overview, viewport, signal);
      }),
    elementDetail: async (address, flat) => elementDetail(await measured(address), flat),
    async nextMismatch(address, flat, direction) {
      const measurement = await measured(address);
      return nextMismatch(measurement, await overviews.memo(measurement), flat, direction);
    },
  };
}
