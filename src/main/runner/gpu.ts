import { create, globals } from 'webgpu';
import { KernelscopeError } from '../../core/errors';
import type { AdapterDetails } from '../../core/protocol/run';
import type { CompileMessage, PipelineSpec } from '../../core/protocol/runner';
import { Spares } from './spares';
import { waitingQuietly } from './waiting';

Object.assign(globalThis, globals);

/** Dawn crashes if the result of `create` is collected. */
const instances: GPU[] = [];

export const ANY_USE =
  GPUBufferUsage.STORAGE |
  GPUBufferUsage.UNIFORM |
  GPUBufferUsage.INDIRECT |
  GPUBufferUsage.COPY_SRC |
  GPUBufferUsage.COPY_DST;

const COMPUTE_FEATURE =
  /^(shader-f16|timestamp-query|subgroup|chromium-experimental-subgroup|atomic)/;
const PATTERN_BYTES = 1 << 20;
const MODULES_PER_COLLECTION = 16;

export async function openAdapter(
  flags: string[],
): Promise<{ device: GPUDevice; details: Omit<AdapterDetails, 'id'> } | undefined> {
  instances.push(create(flags));
  const adapter = await instances[0].requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  const limits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') limits[name] = value;
  }
  const features = [...adapter.features].filter((feature) => COMPUTE_FEATURE.test(feature)).sort();
  const device = await adapter.requestDevice({
    requiredFeatures: features as GPUFeatureName[],
    requiredLimits: limits,
  });
  const {
    device: name,
    description,
    isFallbackAdapter,
    subgroupMinSize,
    subgroupMaxSize,
  } = adapter.info;
  const subgroupSizes: AdapterDetails['subgroupSizes'] = features.includes('subgroups')
    ? [subgroupMinSize, subgroupMaxSize]
    : null;
  return {
    device,
    details: {
      name: name.replace(/-$/, ''),
      driver: description,
      software: isFallbackAdapter,
      subgroupSizes,
      features,
      limits,
    },
  };
}

export interface Pipeline {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroupLayout[];
  layout: PipelineSpec['layout'];
}

const deviceError = (message: string): KernelscopeError =>
  new KernelscopeError({ kind: 'device', message });

/** Dawn follows its first line with a trace of calls that the user did not make. */
const headline = (message: string): string =>
  message
    .split(/\n\s*- While/)[0]
    .replace(/\s+/g, ' ')
    .trim();

/** The device, and what stays on it between runs. */
export class Gpu {
  readonly residents = new Map<string, GPUBuffer>();
  readonly pipelines = new Map<string, Pipeline>();
  readonly spares: Spares;
  readonly #patterns = new Map<number, GPUBuffer>();
  #loss?: string;
  #modulesMade = 0;

  constructor(readonly device: GPUDevice) {
    this.spares = new Spares(device);
    void device.lost.then(({ message }) => (this.#loss = message));
  }

  /** WebGPU throws for none of these: the results would just be zeros. */
  async checked<T>(work: () => T | Promise<T>): Promise<T> {
    const filters = ['validation', 'out-of-memory', 'internal'] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    const [outcome] = await Promise.allSettled([(async () => work())()]);
    const errors = await Promise.all(filters.map(() => this.device.popErrorScope()));
    const error = errors.find((found) => found !== null);
    if (this.#loss !== undefined) throw deviceError(`The device was lost: ${headline(this.#loss)}`);
    if (error) throw deviceError(headline(error.message));
    if (outcome.status === 'rejected') throw deviceError(String(outcome.reason));
    return outcome.value;
  }

  async validate(text: string): Promise<CompileMessage[]> {
    return (await this.#module(text)).errors;
  }

  async compile({ key, text, entry, constants, layout }: PipelineSpec): Promise<CompileMessage[]> {
    const { module, errors } = await this.#module(text);
    if (errors.length > 0) return errors;
    const { device } = this;
    device.pushErrorScope('validation');
    const groups = Array.from(
      { length: Math.max(-1, ...layout.map(({ group }) => group)) + 1 },
      (_, index) =>
        device.createBindGroupLayout({
          entries: layout
            .filter(({ group }) => group === index)
            .map(({ binding, type }) => ({
              binding,
              visibility: GPUShaderStage.COMPUTE,
              buffer: { type },
            })),
        }),
    );
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: groups }),
      compute: { module, entryPoint: entry, constants },
    });
    const error = await device.popErrorScope();
    if (error) return [{ message: headline(error.message) }];
    this.pipelines.set(key, { pipeline, groups, layout });
    return [];
  }

  upload(key: string, size: number, offset: number, bytes: Uint8Array): Promise<void> {
    return this.checked(async () => {
      const buffer = this.residents.get(key) ?? this.device.createBuffer({ size, usage: ANY_USE });
      this.residents.set(key, buffer);
      this.device.queue.writeBuffer(buffer, offset, bytes);
      if (size <= PATTERN_BYTES) return;
      // Until a submit, Dawn holds a staging copy of every write.
      this.device.queue.submit([]);
      await waitingQuietly(this.device.queue.onSubmittedWorkDone());
    });
  }

  release(keys: string[]): void {
    for (const key of keys) {
      this.residents.get(key)?.destroy();
      this.residents.delete(key);
      this.pipelines.delete(key);
    }
  }

  /** A buffer full of one word, to copy from: WebGPU itself fills only with zeros. */
  pattern(word: number): GPUBuffer {
    let buffer = this.#patterns.get(word);
    if (!buffer) {
      buffer = this.device.createBuffer({ size: PATTERN_BYTES, usage: ANY_USE });
      this.device.queue.writeBuffer(buffer, 0, new Uint32Array(PATTERN_BYTES / 4).fill(word));
      this.#patterns.set(word, buffer);
    }
    return buffer;
  }

  async #module(code: string): Promise<{ module: GPUShaderModule; errors: CompileMessage[] }> {
    // A module or a pipeline cannot be destroyed, and V8 does not see the megabyte that it holds.
    if (++this.#modulesMade % MODULES_PER_COLLECTION === 0) globalThis.gc?.();
    this.device.pushErrorScope('validation');
    const module = this.device.createShaderModule({ code });
    const error = await this.device.popErrorScope();
    if (!error) return { module, errors: [] };
    const { messages } = await module.getCompilationInfo();
    const errors = messages
      .filter(({ type }) => type === 'error')
      .map(({ message, offset, lineNum }) => ({
        message,
        offset: lineNum > 0 ? offset : undefined,
      }));
    return { module, errors: errors.length > 0 ? errors : [{ message: headline(error.message) }] };
  }
}
