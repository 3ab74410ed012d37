import type { Check } from '../../../core/case/checks';
import {
  contentKey,
  hostValue,
  launchBehind,
  makeLaunch,
  outputOf,
  substitution,
} from '../../../core/case/graph';
import type { Launch, Value } from '../../../core/case/graph';
import { moments } from '../../../core/case/stage';
import type { Experiment, InputEdit, Operand, StageFacts } from '../../../core/diagnose/subject';
import { KernelscopeError } from '../../../core/errors';
import { byteLength, type Tensor } from '../../../core/tensor/tensor';
import { Runners } from '../gpu/runners';
import type { Evaluation } from './evaluation';
import type { Judgement } from './judge';

/** A stage that binds more is not run again for an experiment. */
const MAX_RERUN_BYTES = 2 ** 26;

/** The launch behind a check's tensor, which is another than the stage's where it ran alone. */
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

/** What each input holds after an edit, by buffer. */
function editedInputs(launch: Launch, { key, only, edit }: InputEdit): [string, Value][] {
  return inputsOf(launch).map(([name, value]) => [
    name,
    (only ?? name) === name
      ? hostValue(value, ['experiment', key], [value], ([tensor]) => edit(tensor))
      : value,
  ]);
}

function edited(launch: Launch, experiment: Experiment): Launch {
  const { editKernel, editWorkgroups, editInputs, swapInputs = [] } = experiment;
  const buffers = new Map([
    ...launch.buffers,
    ...(editInputs ? editedInputs(launch, editInputs) : []),
  ]);
  for (const [at, name] of swapInputs.entries()) {
    const other = launch.buffers.get(swapInputs[1 - at]);
    if (other) buffers.set(name, other);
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

/** What the row's tensor held when the stage began, unless that was poison. */
function heldBefore({ got, target }: Check, launch: Launch): Value | undefined {
  if (target && !got.fromGpu && got.source.kind !== 'poison') return got;
  const buffer = target?.slot.buffer ?? '';
  const held = launch.outputs.has(buffer) ? launch.buffers.get(buffer) : undefined;
  if (!held || held.source.kind === 'poison') return undefined;
  return withOutputs(got, launch, (name) => launch.buffers.get(name) ?? held);
}

function operandsOf(check: Check, launch: Launch): [Operand['role'], string, Value | undefined][] {
  const { stage, target } = check;
  const read = inputsOf(launch).filter(([name]) => name !== target?.slot.buffer);
  const unused = [
    ...new Set(launch.dispatches.flatMap((dispatch) => dispatch.unused ?? [])),
  ].filter((name) => !launch.buffers.has(name));
  return [
    ['held', target?.slot.name ?? '', heldBefore(check, launch)],
    ...read.map(([name, value]): ['read', string, Value] => ['read', name, value]),
    ...unused.map((name): ['unused', string, Value | undefined] => [
      'unused',
      name,
      stage.table.read(name, moments(stage).launch),
    ]),
  ];
}

/** The check's one reference as it would be after an edit, if the edit reaches it. */
function editedReference({ test }: Check, launch: Launch, edit: InputEdit): Value | undefined {
  if (test.kind !== 'matches' || test.references.length !== 1) return undefined;
  const [{ value }] = test.references;
  const replacements = editedInputs(launch, edit).map(
    ([name, input]) => [launch.buffers.get(name)?.key ?? '', input] as const,
  );
  const isOfStage = ({ stage, step }: Launch): boolean =>
    stage === launch.stage && step === launch.step;
  const changed = substitution(new Map(replacements), isOfStage, () => true)(value);
  return changed.key === value.key ? undefined : changed;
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
  async function attempt(make: () => Value | undefined): Promise<Tensor | undefined> {
    const value = mayRerun && !nondeterministic && bytes <= MAX_RERUN_BYTES ? make() : undefined;
    try {
      return value && (await evaluation.branch({ once: true }).one(value)).tensor;
    } catch (error) {
      // The row has failed whatever becomes of an experiment.
      if (error instanceof KernelscopeError && !evaluation.settings.signal.aborted)
        return undefined;
      throw error;
    }
  }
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
      const value = heldBefore(check, launch);
      return value && (await evaluation.one(value)).tensor;
    },
    operands: () =>
      operandsOf(check, launch).flatMap(([role, name, value]) => {
        if (!value || value.source.kind === 'poison') return [];
        const { dtype, shape } = value;
        return {
          role,
          name,
          dtype,
          shape,
          tensor: async () => (await evaluation.one(value)).tensor,
        };
      }),
    referenceFor: (edit) => attempt(() => editedReference(check, launch, edit)),
    rerun: (experiment) =>
      attempt(() => {
        const changed = edited(launch, experiment);
        return withOutputs(check.got, launch, (name) => outputOf(changed, name));
      }),
  };
}
