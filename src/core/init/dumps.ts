import { misfit } from '../case/fit';
import type { SourceSpec } from '../case/schema/tensor';
import { DTYPES, type Dtype } from '../dtypes';
import { describeType } from '../tensor/tensor';
import { scalarTypes, type TypeLayout } from '../wgsl/layout';

export interface DumpType {
  dtype: Dtype;
  shape: readonly number[];
}

/** One stored tensor. */
export interface Dump {
  /** As the case would name it. */
  reference: string;
  name: string;
  /** Unset for a headerless file. */
  type?: DumpType;
  bytes: number;
  /** Set where it holds one number. */
  scalar?: number;
}

/** A dump as the contents of a binding, or as their reference. */
export interface Use {
  dump: Dump;
  source: SourceSpec;
  /** Of the tensor that is bound. */
  type: DumpType;
  /** What had to be assumed or converted. */
  doubt?: string;
}

function ownDtype(layout: TypeLayout): Dtype {
  const scalars = scalarTypes(layout);
  return scalars.length === 1 ? scalars[0] : 'u8';
}

const fits = (type: DumpType, layout: TypeLayout): boolean =>
  !misfit({ name: '', ...type }, layout);

/** How a dump can serve a binding, if it can. Any dump serves one whose type is still open. */
export function useOf(
  dump: Dump,
  layout: TypeLayout | undefined,
  asReference: boolean,
): Use | undefined {
  const { reference: from, type } = dump;
  if (type && (!layout || fits(type, layout))) return { dump, source: from, type };
  const own = layout ? ownDtype(layout) : 'f32';
  const dtype = type || dump.bytes % DTYPES[own].blockBytes === 0 ? own : 'u8';
  const converted = { dtype, shape: type?.shape ?? [dump.bytes / DTYPES[dtype].blockBytes] };
  if (!converted.shape.every(Number.isInteger) || (layout && !fits(converted, layout)))
    return undefined;
  if (!type) {
    const source = asReference ? { from, dtype } : { from, dtype, shape: [...converted.shape] };
    return { dump, source, type: converted, doubt: `it has no header, and is read as ${dtype}` };
  }
  const isInteger = (each: Dtype): boolean => DTYPES[each].kind === 'int';
  if (dtype === 'u8' || isInteger(dtype) !== isInteger(type.dtype)) return undefined;
  // A reference keeps its own precision.
  if (asReference) return { dump, source: from, type: converted };
  const doubt = `it holds ${type.dtype}, which is cast to ${dtype}`;
  return { dump, source: { from, cast: dtype }, type: converted, doubt };
}

export const describeDump = ({ reference, type, bytes }: Dump): string =>
  `${reference}, ${type ? describeType(type) : `${bytes} bytes`}`;
