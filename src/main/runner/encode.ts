import type { BufferId, Command, Step } from '../../core/protocol/runner';
import type { Gpu } from './gpu';

export type BufferLookup = (id: BufferId) => GPUBuffer;

export function bufferLookup(gpu: Gpu, working: readonly GPUBuffer[]): BufferLookup {
  return (id) => {
    const buffer = typeof id === 'number' ? working.at(id) : gpu.residents.get(id);
    if (!buffer) throw new Error(`The buffer ${id} is not on the device.`);
    return buffer;
  };
}

export function encodeDispatch(
  gpu: Gpu,
  pass: GPUComputePassEncoder,
  { pipeline: key, bindings, workgroups }: Extract<Command, { op: 'dispatch' }>,
  buffers: BufferLookup,
): void {
  const compiled = gpu.pipelines.get(key);
  if (!compiled) throw new Error('The pipeline is not compiled.');
  pass.setPipeline(compiled.pipeline);
  for (const [index, layout] of compiled.groups.entries()) {
    const entries = compiled.layout.flatMap(({ group, binding }, at) =>
      group === index
        ? [{ binding, resource: { ...bindings[at], buffer: buffers(bindings[at].buffer) } }]
        : [],
    );
    pass.setBindGroup(index, gpu.device.createBindGroup({ layout, entries }));
  }
  if (Array.isArray(workgroups)) pass.dispatchWorkgroups(...workgroups);
  else pass.dispatchWorkgroupsIndirect(buffers(workgroups.buffer), workgroups.offset);
}

export function encodeCommand(
  gpu: Gpu,
  encoder: GPUCommandEncoder,
  command: Step,
  buffers: BufferLookup,
): void {
  if (command.op === 'dispatch') {
    const pass = encoder.beginComputePass();
    encodeDispatch(gpu, pass, command, buffers);
    pass.end();
    return;
  }
  const { buffer, offset, size } = command.to;
  if (command.op === 'copy') {
    encoder.copyBufferToBuffer(
      buffers(command.from.buffer),
      command.from.offset,
      buffers(buffer),
      offset,
      size,
    );
    return;
  }
  const pattern = gpu.pattern(command.word);
  for (let done = 0; done < size; done += pattern.size) {
    encoder.copyBufferToBuffer(
      pattern,
      0,
      buffers(buffer),
      offset + done,
      Math.min(pattern.size, size - done),
    );
  }
}
