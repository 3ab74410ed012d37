import type { FnElem, GlobalVarElem } from 'wesl/core';
import { toIds } from '../../protocol/invocation-text';
import type { Invocation } from '../../protocol/result';
import { layoutOf, runtimeArray } from '../layout';
import { nameOf, parse, type Program } from '../parse';
import { isBinding, workgroupSizeOf, type Size3 } from '../reflect';
import type { Shader } from '../shader';
import { Reaches, type Reach } from '../uses';
import { rewrittenOverrides, withoutHiddenBuiltins, writtenName } from './hidden-builtins';
import { typeMatrices } from './matrix-types';

export interface BoundBuffer {
  group: number;
  binding: number;
  /** In bytes. */
  size: number;
  /** The bytes at its end that only round the tensor up to a multiple of 4. */
  padding?: number;
}

/** One launch of one entry point, as the plain run made it. */
export interface Dispatch {
  shader: Shader;
  entry: string;
  /** By name. */
  overrides: Record<string, number>;
  workgroups: Size3;
  bindings: readonly BoundBuffer[];
  limits: { maxStorageBuffersPerShaderStage: number; maxStorageBufferBindingSize: number };
}

export { writtenName };

export const product = (sizes: readonly number[]): number =>
  sizes.reduce((all, size) => all * size, 1);

export const spaceOf = (variable: GlobalVarElem): string => variable.template?.[0].name ?? 'handle';

/** A dispatch, with all that is known about it before it is rewritten. */
export class Kernel {
  readonly program: Program;
  readonly entry: FnElem;
  readonly reaches: Reaches;
  readonly reach: Reach;
  readonly workgroupSize: Size3;
  readonly buffers = new Map<GlobalVarElem, BoundBuffer>();
  /** Where the kernel leaves no storage binding free: the one that also carries the records. */
  readonly carrier?: GlobalVarElem;

  /** With `trimsPadding`, an array ends with its tensor, to the checks and to `arrayLength` alike. */
  constructor(
    readonly dispatch: Dispatch,
    readonly trimsPadding = false,
  ) {
    this.program = parse(withoutHiddenBuiltins(dispatch.shader)).withOverrides(
      rewrittenOverrides(dispatch.overrides),
    );
    typeMatrices(this.program);
    const entry = this.program.all('fn').find((fn) => writtenName(nameOf(fn)) === dispatch.entry);
    if (!entry) throw new RangeError(`The shader has no function ${dispatch.entry}.`);
    this.entry = entry;
    this.reaches = new Reaches(this.program);
    this.reach = this.reaches.of(entry);
    this.workgroupSize = workgroupSizeOf(this.program, entry);

    // Two entry points may declare different variables at one binding, so the used ones go last.
    const variables = this.program
      .all('gvar')
      .filter(isBinding)
      .toSorted((a, b) => Number(this.reach.uses.has(a)) - Number(this.reach.uses.has(b)));
    for (const bound of dispatch.bindings) {
      const variable = variables.findLast(
        (candidate) =>
          this.program.attributeValues(candidate, 'group')?.[0] === bound.group &&
          this.program.attributeValues(candidate, 'binding')?.[0] === bound.binding,
      );
      if (variable) this.buffers.set(variable, bound);
    }
    this.carrier = this.#pickCarrier();
  }

  /** A writable binding comes first: loads from it are not uniform, and so cannot become less so. */
  #pickCarrier(): GlobalVarElem | undefined {
    const storage = [...this.buffers].filter(([variable]) => spaceOf(variable) === 'storage');
    if (storage.length < this.dispatch.limits.maxStorageBuffersPerShaderStage) return undefined;
    const writable = storage.filter(([variable]) => variable.template?.[1]?.name === 'read_write');
    return (writable.length > 0 ? writable : storage).toSorted(
      ([, a], [, b]) => a.size - b.size,
    )[0][0];
  }

  /** From the values of `$group` and `$local`. */
  invocationAt(group: number, localIndex: number): Invocation {
    const workgroup = toIds(group, this.dispatch.workgroups);
    const local = toIds(localIndex, this.workgroupSize);
    const global = workgroup.map((id, axis) => id * this.workgroupSize[axis] + local[axis]);
    return { global: global as Size3, workgroup, local };
  }

  /** The length of the runtime-sized array in a binding. */
  runtimeLength(variable: GlobalVarElem): number | undefined {
    const lengths = this.#lengths(variable);
    return this.trimsPadding ? lengths?.filled : lengths?.bound;
  }

  /** How many elements of a binding's array hold no byte of its tensor, as after 37 f16 values. */
  paddingElements(variable?: GlobalVarElem): number {
    const lengths = variable && this.#lengths(variable);
    return lengths ? lengths.bound - lengths.filled : 0;
  }

  /** The same dispatch with `trimsPadding`, where that makes a difference. */
  trimmed(): Kernel | undefined {
    const isPadded = [...this.buffers.keys()].some((it) => this.paddingElements(it) > 0);
    return isPadded ? new Kernel(this.dispatch, true) : undefined;
  }

  /** A trimmed kernel may take another course than the true one, and so speaks only for padded arrays. */
  checksIndicesOf(variable?: GlobalVarElem): boolean {
    return !this.trimsPadding || this.paddingElements(variable) > 0;
  }

  #lengths(variable: GlobalVarElem): { bound: number; filled: number } | undefined {
    const array = runtimeArray(layoutOf(this.program, this.program.typeOfDeclared(variable)));
    const buffer = this.buffers.get(variable);
    if (!array || !buffer) return undefined;
    const elements = (bytes: number): number => (bytes - array.offset) / array.stride;
    const bound = Math.floor(elements(buffer.size));
    const filled = Math.ceil(elements(buffer.size - (buffer.padding ?? 0)));
    return { bound, filled: Math.min(bound, filled) };
  }
}
