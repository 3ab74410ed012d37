import { layoutOf, roundUp, type TypeLayout } from '../layout';
import type { Kernel } from './kernel';

/** The one storage buffer that a rewritten kernel gains. Offsets and sizes are in bytes. */
export interface ExtraBuffer {
  /** Where these name a binding of the kernel, the buffer replaces it and starts with its bytes. */
  group: number;
  binding: number;
  size: number;
  /** Where the records start, with `settings` as their first words. All else starts as zeros. */
  offset: number;
  settings: Uint32Array;
  readBytes: number;
}

/** Runs the dispatch again on the same inputs with another text, and reads the buffer back. */
export type Relaunch = (text: string, extra: ExtraBuffer) => Promise<Uint8Array>;

const SETTING_WORDS = 32;
const MAX_BYTES = 512 * 2 ** 20;

/** WGSL for a pointer to one word of the record buffer. */
export const word = (index: number | string): string => `&$records.words[${index}]`;

/** WGSL for a value that the host passes to `launch`, and can change without a new compile. */
export const setting = (index: number | string): string => `atomicLoad(${word(index)})`;

/** Entries of any length, appended by any invocation. */
export class Log {
  readonly #start: number;
  readonly #lengths = new Set<number>();

  constructor(
    records: RecordBuffer,
    readonly capacity: number,
  ) {
    this.#start = records.allocate(1 + capacity);
  }

  /** WGSL for whether an entry has been left out. */
  get isFull(): string {
    return `(atomicLoad(${word(this.#start)}) > ${this.capacity}u)`;
  }

  /** A WGSL statement that appends these u32 values. */
  append(values: string[]): string {
    this.#lengths.add(values.length);
    return `$log${this.#start}_${values.length}(${values.join(', ')});`;
  }

  declarations(): string {
    const functions = [...this.#lengths].map((length) => {
      const names = Array.from({ length }, (_, index) => `w${index}`);
      const stores = [`${length}u`, ...names].map(
        (value, index) => `atomicStore(${word(`${this.#start + 1 + index}u + at`)}, ${value});`,
      );
      // A full log stops counting, so that the count cannot wrap.
      return `fn $log${this.#start}_${length}(${names.map((name) => `${name}: u32`).join(', ')}) {
  if ${this.isFull} { return; }
  let at = atomicAdd(${word(this.#start)}, ${length + 1}u);
  if (at + ${length + 1}u <= ${this.capacity}u) { ${stores.join(' ')} }
}`;
    });
    return functions.join('\n');
  }

  read(words: Uint32Array): { entries: Uint32Array[]; overflowed: boolean } {
    const body = words.subarray(this.#start + 1, this.#start + 1 + this.capacity);
    const entries: Uint32Array[] = [];
    for (let at = 0; body[at] > 0; at += body[at] + 1) {
      entries.push(body.subarray(at + 1, at + 1 + body[at]));
    }
    return { entries, overflowed: words[this.#start] > this.capacity };
  }
}

/** Plans the words that a rewritten kernel writes: first those that are read back, then scratch. */
export class RecordBuffer {
  readonly #logs: Log[] = [];
  readonly #carried?: { layout: TypeLayout; length?: number };
  readonly #slot: { group: number; binding: number };
  readonly #offset: number = 0;
  #readWords = SETTING_WORDS;
  #scratchWords = 0;

  constructor(readonly kernel: Kernel) {
    const { carrier, program, dispatch } = kernel;
    const bound = carrier && kernel.buffers.get(carrier);
    const taken = new Set(
      dispatch.bindings.filter(({ group }) => group === 0).map(({ binding }) => binding),
    );
    let free = 0;
    while (taken.has(free) || this.#isDeclared(free)) free++;
    this.#slot = { group: bound?.group ?? 0, binding: bound?.binding ?? free };
    if (!bound) return;
    const layout = layoutOf(program, program.typeOfDeclared(carrier));
    this.#carried = { layout, length: kernel.runtimeLength(carrier) };
    this.#offset = roundUp(bound.size, Math.max(16, layout.align));
  }

  #isDeclared(binding: number): boolean {
    const { program } = this.kernel;
    return program
      .all('gvar')
      .some((node) => program.attributeValues(node, 'binding')?.[0] === binding);
  }

  /** The index of the first of `count` words that start as 0 and are read back. */
  allocate(count: number): number {
    this.#readWords += count;
    return this.#readWords - count;
  }

  log(capacity: number): Log {
    const log = new Log(this, capacity);
    this.#logs.push(log);
    return log;
  }

  get freeWords(): number {
    const limit = Math.min(
      this.kernel.dispatch.limits.maxStorageBufferBindingSize,
      this.#offset + MAX_BYTES,
    );
    return Math.floor((limit - this.#offset) / 4) - this.#readWords - this.#scratchWords - 64;
  }

  /** Words that are not read back. Call it after every `allocate`. */
  scratch(count: number): number {
    this.#scratchWords += count;
    return this.#readWords + this.#scratchWords - count;
  }

  /** A struct cannot hold two runtime-sized arrays, so the carried one gets its length written in. */
  #carriedMember(): { types: string; member: string } {
    if (!this.#carried) return { types: '', member: '' };
    const { layout, length } = this.#carried;
    const fixed = (type: TypeLayout): string =>
      type.kind === 'array' && type.count === null
        ? `array<${type.element.text}, ${String(length)}>`
        : type.text;
    const member = (type: string): string => `@size(${this.#offset}) carried: ${type}, `;
    if (layout.kind !== 'struct' || length === undefined) {
      return { types: '', member: member(fixed(layout)) };
    }
    const members = layout.members.map(({ name, offset, type }, index) => {
      const next = layout.members.at(index + 1);
      return `${next ? `@size(${next.offset - offset}) ` : ''}${name}: ${fixed(type)}`;
    });
    return { types: `struct $Carried { ${members.join(', ')} }`, member: member('$Carried') };
  }

  declarations(): string {
    const { types, member } = this.#carriedMember();
    return `${types}
struct $Records { ${member}words: array<atomic<u32>> }
@group(${this.#slot.group}) @binding(${this.#slot.binding}) var<storage, read_write> $records: $Records;
fn $same(value: u32) -> u32 { return value; }
${this.#logs.map((log) => log.declarations()).join('\n')}`;
  }

  /** Runs the rewritten text, and gives the words that were allocated. */
  async launch(relaunch: Relaunch, text: string, settings: number[] = []): Promise<Uint32Array> {
    const header = new Uint32Array(SETTING_WORDS);
    header.set(settings);
    const bytes = await relaunch(text, {
      ...this.#slot,
      size: this.#offset + roundUp(4 * (this.#readWords + this.#scratchWords), 256),
      offset: this.#offset,
      settings: header,
      readBytes: 4 * this.#readWords,
    });
    return new Uint32Array(Uint8Array.prototype.slice.call(bytes).buffer);
  }
}
