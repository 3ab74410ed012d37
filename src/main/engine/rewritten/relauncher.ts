import type { Launch, Value } from '../../../core/case/graph';
import { recordsOf } from '../../../core/case/passes';
import { findingsOf, KernelscopeError } from '../../../core/errors';
import { readBytes } from '../../../core/tensor/read';
import { byteLength } from '../../../core/tensor/tensor';
import type { Dispatch } from '../../../core/wgsl/rewrite/kernel';
import type { Relaunch } from '../../../core/wgsl/rewrite/records';
import { Runners } from '../gpu/runners';
import type { Evaluation } from '../run/evaluation';
import { workgroupsOf } from '../run/indirect';

/** A rewritten kernel may take this many times as long as the plain one. */
const SLOWDOWN = 20;
const TRIP_BYTES = 512 * 2 ** 20;

const isCompileError = (error: unknown): boolean =>
  findingsOf(error).every(({ kind }) => kind === 'compile');

/** Runs passes again with rewritten texts. Those asked for together share one trip to the device. */
export class Relauncher {
  readonly evaluation: Evaluation;
  #boarding?: { records: Value[]; bytes: number; done: Promise<Evaluation> };

  constructor(parent: Evaluation) {
    const timeoutSeconds = parent.settings.timeoutSeconds * SLOWDOWN;
    this.evaluation = parent.branch({ once: true, timeoutSeconds });
  }

  async dispatchOf(pass: Launch): Promise<Dispatch> {
    const { context, settings } = this.evaluation;
    const [{ kernel, bindings }] = pass.dispatches;
    const { limits } = await context.service(settings.runners ?? Runners).adapter(pass.adapter);
    const { maxStorageBuffersPerShaderStage, maxStorageBufferBindingSize } = limits;
    return {
      shader: kernel.shader,
      entry: kernel.entry,
      overrides: kernel.overrides,
      workgroups: await workgroupsOf(pass, this.evaluation),
      bindings: bindings.map(({ group, binding, buffer, offset, size }) => {
        const padding = Math.max(0, offset + size - byteLength(pass.buffers.get(buffer) as Value));
        return { group, binding, size, padding };
      }),
      limits: { maxStorageBuffersPerShaderStage, maxStorageBufferBindingSize },
    };
  }

  relaunch(pass: Launch): Relaunch {
    return async (text, extra) => {
      const records = recordsOf(pass, text, extra);
      try {
        return await readBytes((await this.#board(records, extra.size)).get(records).tensor);
      } catch (error) {
        if (!isCompileError(error)) throw error;
        return this.#alone(records);
      }
    };
  }

  #board(records: Value, bytes: number): Promise<Evaluation> {
    if (!this.#boarding || this.#boarding.bytes + bytes > TRIP_BYTES) {
      const wanted: Value[] = [];
      const done = new Promise((resolve) => setImmediate(resolve)).then(async () => {
        this.#boarding = undefined;
        const trip = this.evaluation.branch();
        await trip.evaluate(wanted);
        return trip;
      });
      this.#boarding = { records: wanted, bytes: 0, done };
    }
    this.#boarding.records.push(records);
    this.#boarding.bytes += bytes;
    return this.#boarding.done;
  }

  /** Tells whose text a trip failed on. An error in the rewritten text is no error of its author's. */
  async #alone(records: Value): Promise<Uint8Array> {
    try {
      return await readBytes((await this.evaluation.branch().one(records)).tensor);
    } catch (error) {
      if (!isCompileError(error)) throw error;
      const [{ message, stage, file }] = findingsOf(error);
      throw new KernelscopeError({
        kind: 'compile',
        message: `Kernelscope could not instrument this kernel. The device rejects the rewritten text: ${message}`,
        stage,
        file,
      });
    }
  }
}
