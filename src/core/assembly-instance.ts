const PAGE_BYTES = 65536;
const compiled = new Map<Uint8Array, WebAssembly.Module>();

/**
 * Starts a compiled `*.as.ts` file. Its memory has its full size at once, because after the first
 * `grow` V8 checks every typed array of the process for being detached, which slows loops by a third.
 * Memory that is never touched costs nothing.
 */
export function assemblyInstance(binary: Uint8Array<ArrayBuffer>, memoryBytes: number): unknown {
  const module = compiled.get(binary) ?? new WebAssembly.Module(binary);
  compiled.set(binary, module);
  const memory = new WebAssembly.Memory({ initial: Math.ceil(memoryBytes / PAGE_BYTES) });
  return new WebAssembly.Instance(module, { env: { memory } }).exports;
}
