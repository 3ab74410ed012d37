// Preloaded into the GPU runner by `soak.mjs`. It counts at Dawn's own interface, and so does not
// take the runner's word for what is alive.
import { appendFileSync } from 'node:fs';
import { basename } from 'node:path';

const INTERVAL_MS = 50;

async function takeCensus(log) {
  const { GPUDevice, GPUBuffer } = (await import('webgpu')).globals;
  const live = { buffers: 0, bufferBytes: 0, pipelines: 0, modules: 0 };
  const after = (prototype, method, note) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      const result = original.apply(this, args);
      note(result, this);
      return result;
    };
  };

  const destroyed = new WeakSet();
  const countBuffer = ({ size }, change) => {
    live.buffers += change;
    live.bufferBytes += change * size;
  };
  after(GPUDevice.prototype, 'createBuffer', (buffer) => countBuffer(buffer, 1));
  after(GPUBuffer.prototype, 'destroy', (_, buffer) => {
    if (!destroyed.has(buffer)) countBuffer(buffer, -1);
    destroyed.add(buffer);
  });

  // WebGPU cannot destroy these. They last until their wrapper is collected.
  const collected = new FinalizationRegistry((kind) => live[kind]--);
  const countUntilCollected = (kind) => async (made) => {
    const object = await Promise.resolve(made).catch(() => undefined);
    if (!object) return;
    live[kind]++;
    collected.register(object, kind);
  };
  for (const method of ['createComputePipeline', 'createComputePipelineAsync'])
    after(GPUDevice.prototype, method, countUntilCollected('pipelines'));
  after(GPUDevice.prototype, 'createShaderModule', countUntilCollected('modules'));

  setInterval(() => {
    const sample = { atMs: Date.now(), pid: process.pid, rss: process.memoryUsage.rss(), ...live };
    appendFileSync(log, `${JSON.stringify(sample)}\n`);
  }, INTERVAL_MS).unref();
}

if (basename(process.argv[1] ?? '') === 'runner.js') await takeCensus(process.env.CENSUS_LOG);
