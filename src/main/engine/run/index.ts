import type { RunApi } from '../../../core/protocol/run';
import { missingAdapterAdvice } from '../../runtime';
import type { EngineContext } from '../context';
import { listAdapters } from '../gpu/discovery';
import { checkFixtures, runCase } from './run-case';
import { fitCaptures, shippedCases } from './shipped';

export const runApi = (context: EngineContext): RunApi => ({
  run: (request) => runCase(context, request),
  stop(lane) {
    context.lanes.stop(lane);
    return Promise.resolve();
  },
  checkFixtures: (request) => checkFixtures(context, request),
  shippedCases: () => Promise.resolve().then(shippedCases),
  fitCaptures: (paths) => fitCaptures(context, paths),
  async adapters() {
    const adapters = await listAdapters();
    const message = `There is no WebGPU adapter. ${missingAdapterAdvice()}`;
    return { adapters, findings: adapters.length > 0 ? [] : [{ kind: 'device', message }] };
  },
});
