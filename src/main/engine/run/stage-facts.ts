import type { Check } from '../../../core/case/checks';
import {
  contentKey,
  hostValue,
  makeLaunch,
  outputOf,
  substitution,
} from '../../../core/case/graph';
import type { Launch, Value } from '../../../core/case/graph';
import type { Experiment, StageFacts } from '../../../core/diagnose/subject';
import { KernelscopeError } from '../../../core/errors';
import { byteLength } from '../../../core/tensor/tensor';
import { Runners } from '../gpu/runners';
import type { Evaluation } from './evaluation';
import type { Judgement } from './judge';

/** A stage that binds more is not run again for an experiment. */
const MAX_RERUN_BYTES = 2 ** 26;

/** The launch behind a check's tensor, which is another than the stage's where it ran alone. */
function launchBehind({ source, fromGpu }: Value): Launch | undefined {
  if (source.kind === 'launch') return source.launch;
  return source.kind === 'host' && fromGpu
    ? source.inputs.map(launchBehind).find(Boolean)
    : undefined;
}

function launchOf({ got, stage }: Check): Launch | undefined {
  const behind = launchBehind(got);
  return behind?.stage === stage.spec.name && behind.step === stage.table.step
    ? behind
    : stage.launch;
}

/** The buffers with contents that the launch reads as tensors. */
function inputsOf({ dispatches, buffers }: Launch): [name: string, value: Value][] {
  const read = dispatches
    .flatMap(({ bindings }) => bindings)
    .filter(({ reads, tensor }) => reads && tensor !== undefined);
  return [...buffers].filter(
    ([name, { source }]) => source.kind !== 'poison' && read.some(({ buffer }) => buffer === name),
  );
}

function edited(launch: Launch, { editKernel, editWorkgroups, editInput }: Experiment): Launch {
  const buffers = new Map(launch.buffers);
  for (const [name, value] of editInput ? inputsOf(launch) : []) {
    buffers.set(
      name,
      hostValue(
        value,
        ['experiment', editInput?.name],
        [value],
        ([tensor]) => editInput?.(tensor) ?? tensor,
      ),
    );
  }
  const dispatches = launch.dispatches.map((dispatch) => {
    const shader = { ...dispatch.kernel.shader, ...editKernel?.(dispatch.kernel) };
    return {
      ...dispatch,
      workgroups: editWorkgroups?.(dispatch) ?? dispatch.workgroups,
      kernel: { ...dispatch.kernel, shader, textKey: contentKey(shader.text) },
    };
  });
  return makeLaunch({ ...launch, buffers, dispatches });
}

/** The row's tensor with other contents in the buffers that the launch writes. */
function withOutputs(got: Value, launch: Launch, contents: (buffer: string) => Value): Value {
  const replacements = [...launch.outputs].map(
    ([buffer, { key }]) => [key, contents(buffer)] as const,
  );
  return substitution(new Map(replacements), () => false)(got);
}

/** Undefined for a stage without a kernel. `mayRerun` allows experiments on the device. */
export async function stageFacts(
  evaluation: Evaluation,
  { check, nondeterministic }: Judgement,
  mayRerun: boolean,
): Promise<StageFacts | undefined> {
  const launch = launchOf(check);
  if (!launch) return undefined;
  const buffer = check.target?.slot.buffer;
  const { scope } = check.stage.table;
  const { tensor, twin } = evaluation.get(check.got);
  const bytes = [...launch.buffers.values()].reduce((sum, value) => sum + byteLength(value), 0);
  const settings = scope.names().map((name) => [name, scope.value(name)] as const);
  return {
    launch,
    buffer,
    params: Object.fromEntries(
      settings.flatMap(([name, value]) => (typeof value === 'number' ? [[name, value]] : [])),
    ),
    subgroupSizes: (await evaluation.context.service(Runners).adapter(launch.adapter))
      .subgroupSizes,
    reruns: nondeterministic ? [tensor, twin] : undefined,
    inputTypes: inputsOf(launch).map(([name, { dtype, shape }]) => ({ name, dtype, shape })),
    async inputs() {
      const inputs = inputsOf(launch);
      await evaluation.evaluate(inputs.map(([, value]) => value));
      return inputs.map(([name, value]) => {
        const twins = evaluation.get(value);
        return { name, tensor: twins.tensor, isUnsound: twins.twin !== undefined };
      });
    },
    async before() {
      const held =
        buffer !== undefined && launch.outputs.has(buffer) ? launch.buffers.get(buffer) : undefined;
      if (!held || held.source.kind === 'poison') return undefined;
      const value = withOutputs(check.got, launch, (name) => launch.buffers.get(name) ?? held);
      return (await evaluation.one(value)).tensor;
    },
    async rerun(experiment) {
      if (!mayRerun || nondeterministic || bytes > MAX_RERUN_BYTES) return undefined;
      const changed = edited(launch, experiment);
      const value = withOutputs(check.got, launch, (name) => outputOf(changed, name));
      try {
        return (await evaluation.branch({ once: true }).one(value)).tensor;
      } catch (error) {
        // The row has failed whatever becomes of an experiment.
        if (error instanceof KernelscopeError && !evaluation.settings.signal.aborted)
          return undefined;
        throw error;
      }
    },
  };
}
