import type { ProbeApi, ProbeRequest, ProbeResult } from '../../../core/protocol/probe';
import { storeBy } from '../../../core/protocol/trace-view';
import { bitsOf, elementText } from '../../../core/wgsl/probe/writers';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import { Session } from '../run/session';
import { findSubject, type Subject } from './probe-subject';

/** A click waits neither for the sanitizer nor for a run, and holds up neither. */
class ProbeRunners extends Runners {}

function withSubject<T>(
  context: EngineContext,
  request: ProbeRequest,
  runners: typeof Runners,
  job: (subject: Subject) => Promise<T>,
): Promise<T> {
  return context.lanes.run(request.lane, async (signal) => {
    const session = new Session(context, request, signal);
    const evaluation = session.evaluation().branch({ runners });
    return job(await findSubject(await session.blueprint(), evaluation, request));
  });
}

async function resultOf(subject: Subject, request: ProbeRequest): Promise<ProbeResult> {
  const { launch, pass, index, probe, element, watched, writers, notes } = subject;
  const invocation = request.invocation
    ? probe.invocation(request.invocation)
    : writers.at(0)?.invocation;
  const traced =
    invocation && (await probe.trace(invocation, watched, storeBy({ writers }, { invocation })));
  const isCompared = watched && writers.some(({ stored }) => stored !== undefined);
  return {
    stage: pass.stage,
    step: pass.step,
    pass: index,
    passes: launch.dispatches.length,
    isOnePass: (request.pass !== undefined && launch.dispatches.length > 1) || undefined,
    workgroups: probe.kernel.dispatch.workgroups,
    workgroupSize: probe.kernel.workgroupSize,
    element: element?.text,
    holds: isCompared ? elementText(watched.dtype, bitsOf(watched.held)) : undefined,
    writers,
    trace: traced?.trace,
    findings: [...notes, ...probe.notes, ...(traced?.notes ?? [])],
  };
}

export const probeApi = (
  context: EngineContext,
  runners: typeof Runners = ProbeRunners,
): ProbeApi => ({
  probe: (request) => withSubject(context, request, runners, (it) => resultOf(it, request)),
  plot: (request) =>
    // A front may hand on its probe's request, whose element would only be searched for again.
    withSubject(context, { ...request, element: undefined }, runners, ({ pass, probe }) =>
      probe.plot(
        probe.invocation(request.invocation),
        request,
        pass.dispatches[0].kernel.shader.macros,
      ),
    ),
});
