import type { Plan } from '../../core/protocol/runner';
import { bufferLookup, encodeCommand } from './encode';
import { ANY_USE, type Gpu } from './gpu';
import { waitingQuietly } from './waiting';

/** Small reads share a staging buffer, since each mapping costs a round trip to the device. */
const SHARED_STAGING_BYTES = 32 << 20;
const PROGRESS_INTERVAL_MS = 40;

interface Read {
  staging: number;
  offset: number;
  size: number;
  twin?: number;
}

function layOutReads({ batches }: Plan): { reads: Read[]; sizes: number[] } {
  const sizes: number[] = [];
  const reads = batches.flat().flatMap((command) => {
    if (command.op !== 'read') return [];
    const { size } = command.from;
    if ((sizes.at(-1) ?? Infinity) + size > SHARED_STAGING_BYTES) sizes.push(0);
    const staging = sizes.length - 1;
    sizes[staging] += size;
    return [{ staging, offset: sizes[staging] - size, size, twin: command.twin }];
  });
  return { reads, sizes };
}

/** The results are views of mapped buffers, and hold until `gpu.spares` is next used. */
export async function executePlan(
  gpu: Gpu,
  plan: Plan,
  reportFinished: (batches: number) => void,
): Promise<(Uint8Array | null)[]> {
  const { device } = gpu;
  const { reads, sizes } = layOutReads(plan);
  const owned: GPUBuffer[] = [];
  const create = (size: number, usage: number): GPUBuffer =>
    owned[owned.push(gpu.spares.take(size, usage)) - 1];
  let [finished, reported] = [0, 0];
  const progress = setInterval(() => {
    if (finished > reported) reportFinished((reported = finished));
  }, PROGRESS_INTERVAL_MS);
  try {
    return await gpu.checked(async () => {
      const buffers = bufferLookup(
        gpu,
        plan.buffers.map((size) => create(size, ANY_USE)),
      );
      const stagings = sizes.map((size) =>
        create(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST),
      );
      let nextRead = 0;
      const done = plan.batches.map(async (commands, batch) => {
        const encoder = device.createCommandEncoder();
        for (const command of commands) {
          if (command.op !== 'read') encodeCommand(gpu, encoder, command, buffers);
          else {
            const { staging, offset, size } = reads[nextRead++];
            encoder.copyBufferToBuffer(
              buffers(command.from.buffer),
              command.from.offset,
              stagings[staging],
              offset,
              size,
            );
          }
        }
        device.queue.submit([encoder.finish()]);
        await device.queue.onSubmittedWorkDone();
        finished = Math.max(finished, batch + 1);
      });
      await waitingQuietly(
        Promise.all([...done, ...stagings.map((staging) => staging.mapAsync(GPUMapMode.READ))]),
      );
      const mapped = stagings.map((staging) => staging.getMappedRange());
      const views = reads.map(
        ({ staging, offset, size }) => new Uint8Array(mapped[staging], offset, size),
      );
      return reads.map(({ twin }, index) =>
        twin !== undefined && Buffer.compare(views[twin], views[index]) === 0 ? null : views[index],
      );
    });
  } finally {
    clearInterval(progress);
    gpu.spares.give(owned);
  }
}
