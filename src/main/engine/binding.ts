import { moments } from '../../core/case/stage';
import { InputError } from '../../core/errors';
import { tensorStats } from '../../core/inspect/stats';
import type { BindingApi } from '../../core/protocol/binding';
import type { EngineContext } from './context';
import { Session } from './run/session';

export const bindingApi = (context: EngineContext): BindingApi => ({
  bindingStats: (request) =>
    context.lanes.run(request.lane, async (signal) => {
      const session = new Session(context, request, signal);
      const runs = (await session.blueprint()).stages.filter(
        ({ spec }) => spec.name === request.stage,
      );
      const ofStep = runs.filter(({ table }) => table.step === request.step);
      const stage =
        ofStep.find((run) => run.context.arm === request.arm) ?? ofStep.at(0) ?? runs.at(0);
      const value = stage?.table.read(request.tensor, moments(stage).end);
      if (!stage || !value)
        throw new InputError({ problem: `Stage "${request.stage}" has no "${request.tensor}"` });
      const { tensor } = await session.evaluation().one(value);
      return { ...(await tensorStats(tensor, { signal })), step: stage.table.step };
    }),
});
