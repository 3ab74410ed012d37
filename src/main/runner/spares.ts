const MAX_BYTES = 2 ** 29;
const MAX_BUFFERS = 256;

/**
 * Buffers that finished plans have left. A new one costs an allocation and a clearing, which take
 * longer than a fast kernel. A plan writes every byte of its buffers before it reads any.
 */
export class Spares {
  /** Oldest first. */
  readonly #buffers: GPUBuffer[] = [];

  constructor(readonly device: GPUDevice) {}

  take(size: number, usage: number): GPUBuffer {
    const at = this.#buffers.findLastIndex((spare) => spare.size === size && spare.usage === usage);
    if (at < 0) return this.device.createBuffer({ size, usage });
    const [buffer] = this.#buffers.splice(at, 1);
    buffer.unmap();
    return buffer;
  }

  /** A mapped buffer stays readable until the next `take`. */
  give(buffers: readonly GPUBuffer[]): void {
    this.#buffers.push(...buffers);
  }

  trim(): void {
    let bytes = this.#buffers.reduce((sum, { size }) => sum + size, 0);
    while (bytes > MAX_BYTES || this.#buffers.length > MAX_BUFFERS) {
      const [oldest] = this.#buffers.splice(0, 1);
      bytes -= oldest.size;
      oldest.destroy();
    }
  }
}
