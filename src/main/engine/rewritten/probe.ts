import type { Blueprint } from '../../../core/case/blueprint';
import { elementBytes, type ElementBytes } from '../../../core/case/element';
import type { Binding, Launch } from '../../../core/case/graph';
import { passesOf } from '../../../core/case/passes';
import type { StageRun } from '../../../core/case/stage';
import { InputError } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import { countOf } from '../../../core/protocol/number-text';
import type { ProbeApi, ProbeRequest, ProbeResult, Writer } from '../../../core/protocol/probe';
import { Probe } from '../../../core/wgsl/probe';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import type { Evaluation } from '../run/evaluation';
import { Session } from '../run/session';
import { Relauncher } from './relauncher';

/** A click waits neither for the sanitizer nor for a run, and holds up neither. */
class ProbeRunners extends Runners {}

const writerOf = (
  bindings: readonly Binding[],
  { buffer, from }: ElementBytes,
): Binding | undefined =>
  bindings.find(
    (binding) =>
      binding.writes &&
      binding.buffer === buffer &&
      binding.offset <= from &&
      from < binding.offset + binding.size,
  );

const mayWrite = (launch: Launch | undefined, element: ElementBytes): boolean =>
  launch?.dispatches.some(({ bindings }) => writerOf(bindings, element)) ?? false;

/** The stages of one step and arm, up to the one that the request names. */
function stagesUpTo({ stages, steps }: Blueprint, request: ProbeRequest): StageRun[] {
  const arms = [...new Set(stages.flatMap(({ context }) => context.arm ?? []))];
  const { stage, step = 0, arm = arms.at(0) } = request;
  if (step >= steps)
    throw new InputError({
      problem: `There is no step ${step}`,
      remedy: `The case has ${countOf(steps, 'step')}, counted from 0.`,
    });
  if (arm !== undefined && !arms.includes(arm))
    throw new InputError({ problem: `There is no arm "${arm}"`, remedy: suggestName(arm, arms) });
  const runs = stages.filter(({ table, context }) => table.step === step && context.arm === arm);
  const names = runs.map(({ spec }) => spec.name);
  if (stage !== undefined && !names.includes(stage))
    throw new InputError({
      problem: `No stage "${stage}" runs at this step`,
      remedy: suggestName(stage, names),
    });
  return stage === undefined ? runs : runs.slice(0, names.indexOf(stage) + 1);
}

/** An element leads to the latest stage that could have written it, which need not be the one that checks it. */
function chooseStage(
  blueprint: Blueprint,
  request: ProbeRequest,
): { launch: Launch; element?: ElementBytes } {
  const runs = stagesUpTo(blueprint, request);
  const asked = request.element;
  const last = runs.at(-1);
  if (asked && last) {
    const checking = blueprint.checks.findLast(
      ({ stage, name }) => name === asked.tensor && runs.includes(stage),
    );
    const element = elementBytes(
      blueprint,
      request.stage === undefined ? (checking?.stage ?? last) : last,
      asked,
    );
    const launch = runs.findLast((run) => mayWrite(run.launch, element))?.launch;
    if (launch) return { launch, element };
    throw new InputError({
      problem: `No kernel stores to ${element.text} up to this point of the step`,
    });
  }
  const launches = (request.stage === undefined ? runs : runs.slice(-1)).flatMap(
    ({ launch }) => launch ?? [],
  );
  if (launches.length === 1) return { launch: launches[0] };
  throw new InputError(
    launches.length === 0
      ? { problem: 'There is no kernel to probe in this stage' }
      : {
          problem: 'The case has several stages',
          remedy: `Name one: ${launches.map(({ stage }) => stage).join(', ')}.`,
        },
  );
}

interface Subject {
  pass: Launch;
  index: number;
  passCount: number;
  probe: Probe;
  element?: ElementBytes;
  writers: Writer[];
}

async function findSubject(
  blueprint: Blueprint,
  evaluation: Evaluation,
  request: ProbeRequest,
): Promise<Subject> {
  const { launch, element } = chooseStage(blueprint, request);
  const passes = passesOf(launch);
  if (request.pass !== undefined && request.pass >= passes.length) {
    throw new InputError({
      problem: `There is no pass ${request.pass}`,
      remedy: `Stage "${launch.stage}" has ${passes.length}, counted from 0.`,
    });
  }
  const relauncher = new Relauncher(evaluation);
  async function ask(index: number): Promise<Subject> {
    const pass = passes[index];
    await relauncher.evaluation.evaluate(
      [...pass.buffers.values()].filter(({ fromGpu }) => fromGpu),
    );
    const probe = new Probe(await relauncher.dispatchOf(pass), relauncher.relaunch(pass));
    const binding = element && writerOf(pass.dispatches[0].bindings, element);
    const writers = binding
      ? await probe.writers(binding, element.from - binding.offset, element.to - binding.offset)
      : [];
    return { pass, index, passCount: passes.length, probe, element, writers };
  }
  if (request.pass !== undefined || !element) return ask(request.pass ?? 0);
  const candidates = [...passes.keys()]
    .filter((index) => mayWrite(passes[index], element))
    .reverse();
  const latest = await ask(candidates[0]);
  if (latest.writers.length > 0) return latest;
  for (const index of candidates.slice(1)) {
    const earlier = await ask(index);
    if (earlier.writers.length > 0) return earlier;
  }
  return latest;
}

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

export const probeApi = (
  context: EngineContext,
  runners: typeof Runners = ProbeRunners,
): ProbeApi => ({
  probe: (request) =>
    withSubject(
      context,
      request,
      runners,
      async ({ pass, index, passCount, probe, element, writers }): Promise<ProbeResult> => {
        const invocation = request.invocation
          ? probe.invocation(request.invocation)
          : writers.at(0)?.invocation;
        const trace = invocation && (await probe.trace(invocation));
        const message = 'The trace is full, so later iterations and calls are left out.';
        return {
          stage: pass.stage,
          step: pass.step,
          pass: index,
          passes: passCount,
          workgroups: probe.kernel.dispatch.workgroups,
          workgroupSize: probe.kernel.workgroupSize,
          element: element?.text,
          writers,
          trace,
          findings: [
            ...probe.notes,
            ...(trace?.truncated ? [{ kind: 'note' as const, message }] : []),
          ],
        };
      },
    ),
  plot: (request) =>
    withSubject(context, request, runners, ({ pass, probe }) =>
      probe.plot(
        probe.invocation(request.invocation),
        request,
        pass.dispatches[0].kernel.shader.macros,
      ),
    ),
});
