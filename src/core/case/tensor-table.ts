import { DTYPES } from '../dtypes';
import { suggestName } from '../nearest-name';
import { readBytes } from '../tensor/read';
import { byteLength, describeType, memoryTensor, type Tensor } from '../tensor/tensor';
import { innerScope, type Scope } from './expression';
import { hostValue, type TensorType, type Value } from './graph';
import type { Loaded } from './load';
import { LazyValues, type Placed } from './params';
import type { Place } from './place';
import type { TensorSpec } from './schema/tensor';
import { refuseOtherKeys, resolveSource } from './sources';
import { checkType } from './sources/context';

/** Where a tensor lies: in its own buffer, or in that of the tensor that it views. */
export interface Slot extends TensorType {
  buffer: string;
  byteOffset: number;
  /** In elements of the viewed tensor. */
  offset: number;
}

export const overlap = (a: Slot, b: Slot): boolean =>
  a.buffer === b.buffer &&
  a.byteOffset < b.byteOffset + byteLength(b) &&
  b.byteOffset < a.byteOffset + byteLength(a);

/** The slot's part of a value of its buffer. */
export function viewOf({ name, dtype, shape, buffer, byteOffset }: Slot, whole: Value): Value {
  if (name === buffer) return whole;
  const compute = async ([tensor]: Tensor[]): Promise<Tensor> => ({
    ...memoryTensor(name, dtype, shape, await readBytes(tensor)),
    byteOffset,
  });
  return hostValue({ name, dtype, shape }, ['view', byteOffset], [whole], compute);
}

/** A value of the slot's buffer, with the slot's part replaced. */
export function withView(whole: Value, { byteOffset }: Slot, part: Value): Value {
  const { name, dtype, shape } = whole;
  return hostValue(whole, ['set view', byteOffset], [whole, part], async ([outer, inner]) => {
    const bytes = new Uint8Array(await readBytes(outer));
    bytes.set(await readBytes(inner), byteOffset);
    return memoryTensor(name, dtype, shape, bytes);
  });
}

/** A moment within a step: stage `n` starts at `2n`, has set its tensors at `2n + 1`, and ends at `2n + 2`. */
export type Moment = number;

/** What every tensor holds at each moment of one step. */
export class TensorTable {
  readonly scope: Scope;
  readonly #initial = new LazyValues<Value>();
  readonly #slots = new LazyValues<Slot>();
  readonly #writes = new Map<string, { moment: Moment; value: Value }[]>();
  readonly #carried = new Map<string, Value>();

  constructor(
    readonly loaded: Loaded,
    readonly specs: ReadonlyMap<string, Placed<TensorSpec>>,
    params: Scope,
    readonly step: number,
    previous?: TensorTable,
  ) {
    this.scope = {
      ...innerScope(params, new Map([['step', step]])),
      tensor: (name) => (specs.has(name) ? this.slot(name, loaded.root) : undefined),
    };
    for (const [name, { value: spec }] of specs) {
      if (previous && typeof spec === 'object' && spec.state)
        this.#carried.set(name, previous.buffer(name, Infinity));
    }
  }

  /** `place` is where the name was written. */
  slot(name: string, place: Place): Slot {
    const declared = this.specs.get(name);
    if (!declared)
      throw place.error({
        problem: `"${name}" is no tensor`,
        remedy: suggestName(name, this.specs.keys()),
      });
    return this.#slots.get(name, declared.place, () => {
      const { value: spec } = declared;
      if (typeof spec === 'object' && spec.view !== undefined)
        return this.#view(name, spec, declared.place);
      const { dtype, shape } = this.#contents(name, declared);
      return { name, dtype, shape, buffer: name, byteOffset: 0, offset: 0 };
    });
  }

  buffer(name: string, moment: Moment): Value {
    const written = this.#writes.get(name)?.findLast((write) => write.moment <= moment);
    const declared = this.specs.get(name);
    if (!declared) throw new RangeError(`No buffer is named ${name}.`);
    return written?.value ?? this.#contents(name, declared);
  }

  read(name: string, moment: Moment): Value | undefined {
    if (!this.specs.has(name)) return undefined;
    const slot = this.slot(name, this.loaded.root);
    return viewOf(slot, this.buffer(slot.buffer, moment));
  }

  write(buffer: string, moment: Moment, value: Value): void {
    const writes = this.#writes.get(buffer) ?? [];
    writes.push({ moment, value });
    this.#writes.set(buffer, writes);
  }

  #contents(name: string, { value: spec, place }: Placed<TensorSpec>): Value {
    return (
      this.#carried.get(name) ??
      this.#initial.get(name, place, () => {
        const source = typeof spec === 'string' ? spec : { ...spec };
        if (typeof source === 'object') {
          delete source.state;
          delete source.exclusive;
        }
        // A tensor may be named after its file.
        const tensor = (other: string): Value | undefined =>
          other === name ? undefined : this.read(other, 0);
        return resolveSource(name, source, place, {
          loaded: this.loaded,
          scope: this.scope,
          tensor,
        });
      })
    );
  }

  #view(name: string, spec: Exclude<TensorSpec, string>, place: Place): Slot {
    refuseOtherKeys(
      spec,
      ['view', 'offset', 'dtype', 'shape', 'exclusive'],
      'beside "view"',
      place,
    );
    const parent = this.slot(spec.view ?? '', place.at('view'));
    const offset = place.at('offset').integer(spec.offset ?? 0, this.scope);
    const skipped = (offset / DTYPES[parent.dtype].blockElements) * DTYPES[parent.dtype].blockBytes;
    const { dtype = parent.dtype } = spec;
    const { blockElements, blockBytes } = DTYPES[dtype];
    const room = byteLength(parent) - skipped;
    const rest =
      byteLength({ ...parent, dtype }) === room
        ? parent.shape
        : [Math.floor(room / blockBytes) * blockElements];
    const type = {
      name,
      dtype,
      shape: spec.shape ? place.at('shape').integers(spec.shape, this.scope) : rest,
    };
    if (offset % DTYPES[parent.dtype].blockElements !== 0 || room < 0 || byteLength(type) > room) {
      throw place.error({
        expected: `a view of whole elements or blocks within ${describeType(parent)}`,
        found: `${describeType(type)} from element ${offset}`,
      });
    }
    return {
      ...checkType(type, place),
      buffer: parent.buffer,
      byteOffset: parent.byteOffset + skipped,
      offset,
    };
  }
}
