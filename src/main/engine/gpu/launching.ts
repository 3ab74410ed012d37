import { checkAdapterLimits } from '../../../core/case/adapter-limits';
import type { Launch, Value } from '../../../core/case/graph';
import { bufferSize, pipelineOf, PlanBuilder, type World } from '../../../core/case/plan';
import type { Twins } from '../../../core/compare/poison';
import { KernelscopeError } from '../../../core/errors';
import type { Finding } from '../../../core/protocol/result';
import type { AdapterDetails } from '../../../core/protocol/run';
import type { CompileMessage } from '../../../core/protocol/runner';
import { byteLength, memoryTensor, type Tensor } from '../../../core/tensor/tensor';
import { locate, type Shader } from '../../../core/wgsl/shader';
import { listAdapters } from './discovery';
import type { Deadline, ResidentInput, Runner } from './runner';

const MAX_READBACK_BYTES = 2 ** 31 - 2 ** 20;

/** Refuses a launch that needs more than the adapter has, naming the limit or the feature. */
export async function checkLaunch(launch: Launch, adapter: AdapterDetails): Promise<void> {
  for (const { kernel } of launch.dispatches) {
    const lackedBy = ({ features }: AdapterDetails): string[] =>
      kernel.features.filter((feature) => !features.includes(feature));
    const missing = lackedBy(adapter);
    if (missing.length === 0) continue;
    const able = (await listAdapters()).filter((other) => lackedBy(other).length === 0);
    const remedy =
      able.length > 0
        ? `Use the adapter ${able.map(({ id }) => id).join(' or ')}.`
        : 'No adapter on this machine can run it.';
    const message = `Stage "${launch.stage}" needs the ${missing.length > 1 ? 'features' : 'feature'} ${missing.join(' and ')}, which ${adapter.id} lacks. ${remedy}`;
    const position = locate(kernel.shader, Math.max(0, kernel.shader.text.search(/\benable\b/)));
    throw new KernelscopeError({ kind: 'device', message, stage: launch.stage, ...position });
  }
  checkAdapterLimits(launch, adapter);
}

/** An error with no place in the text is put at the entry point. */
export function compileFindings(
  errors: readonly CompileMessage[],
  shader: Shader,
  entry = '',
): Finding[] {
  const entryOffset = Math.max(0, shader.text.search(new RegExp(`\\bfn\\s+${entry}\\s*\\(`)));
  return errors.map(({ message, offset = entryOffset }) => ({
    kind: 'compile',
    message,
    ...locate(shader, offset),
  }));
}

/** Gives the keys of the launches' pipelines, all of which the runner then holds. */
export async function compileLaunches(
  runner: Runner,
  launches: readonly Launch[],
  deadline: Deadline,
): Promise<Set<string>> {
  const keys = new Set<string>();
  const findings = new Map<string, Finding>();
  for (const { stage, dispatches } of launches) {
    for (const dispatch of dispatches) {
      const pipeline = pipelineOf(dispatch);
      if (keys.has(pipeline.key)) continue;
      keys.add(pipeline.key);
      const errors = await runner.compile(pipeline, deadline, {
        message: `Compiling stage "${stage}"`,
        stage,
      });
      for (const finding of compileFindings(errors, dispatch.kernel.shader, pipeline.entry)) {
        findings.set(JSON.stringify(finding), { ...finding, stage });
      }
    }
  }
  if (findings.size > 0) throw new KernelscopeError(...findings.values());
  return keys;
}

export function describeLaunch({ stage, step, dispatches }: Launch): Omit<Finding, 'kind'> {
  const message = `Stage "${stage}"${step > 0 ? ` at step ${step}` : ''}`;
  return { message, stage, file: locate(dispatches[0].kernel.shader, 0).file };
}

const serials = new WeakMap<Tensor, number>();
let nextSerial = 0;

/** Collects the inputs that a plan needs on the device. */
export class Residents {
  readonly inputs = new Map<string, ResidentInput>();

  constructor(readonly known: (value: Value) => Twins) {}

  readonly keyOf = (value: Value, world: World): string => {
    const { tensor: first, twin } = this.known(value);
    const tensor = world === 1 && twin ? twin : first;
    // A kernel may give other bytes under the same key when it runs again.
    if (value.fromGpu && !serials.has(tensor)) serials.set(tensor, nextSerial++);
    const key = `${value.key} ${String(value.fromGpu ? serials.get(tensor) : tensor === twin)}`;
    this.inputs.set(key, { tensor, isInput: !value.fromGpu });
    return key;
  };
}

export interface LaunchJob {
  launches: readonly Launch[];
  known: (value: Value) => Twins;
  isWanted: (value: Value) => boolean;
  /** False runs with the first poison alone, for work that judges no output. */
  twice: boolean;
}

/** Runs the launches, and gives the wanted outputs by key. */
export async function runLaunches(
  runner: Runner,
  job: LaunchJob,
  deadline: Deadline,
): Promise<Map<string, Twins>> {
  const residents = new Residents(job.known);
  const builder = new PlanBuilder(residents.keyOf);
  builder.add(job.launches, 0, job.isWanted);
  if (job.twice) builder.add(job.launches, 1, job.isWanted);
  const { plan, reads, launches } = builder;
  const readBytes = reads.reduce((sum, value) => sum + bufferSize(value), 0) / (job.twice ? 2 : 1);
  if (readBytes > MAX_READBACK_BYTES) {
    throw new KernelscopeError({
      kind: 'input',
      message: `The run would read back ${readBytes} bytes, and the limit is ${MAX_READBACK_BYTES}. Check fewer or smaller tensors.`,
    });
  }

  await runner.provide(
    residents.inputs,
    await compileLaunches(runner, job.launches, deadline),
    deadline,
  );
  const describe = (batch: number): Omit<Finding, 'kind'> =>
    describeLaunch(launches[Math.min(batch, launches.length - 1)]);
  const contents = await runner.watched(deadline, describe, (remote) => remote.execute(plan));
  const outputs = new Map<string, Twins>();
  for (const [index, value] of reads.entries()) {
    const bytes = contents[index];
    if (!bytes) continue;
    const tensor = memoryTensor(
      value.name,
      value.dtype,
      value.shape,
      bytes.subarray(0, byteLength(value)),
    );
    const first = outputs.get(value.key);
    outputs.set(value.key, first ? { tensor: first.tensor, twin: tensor } : { tensor });
  }
  return outputs;
}
