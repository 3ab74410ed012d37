import { BLOCKS } from './blocks';
import { FLOATS } from './floats';
import { INTEGERS } from './integers';
import type { DtypeTraits } from './traits';

export type { DtypeTraits, Values } from './traits';

export const DTYPES = { ...INTEGERS, ...FLOATS, ...BLOCKS } satisfies Record<string, DtypeTraits>;

export type Dtype = keyof typeof DTYPES;
export type ScalarDtype = Exclude<Dtype, keyof typeof BLOCKS>;

export const DTYPE_NAMES = Object.keys(DTYPES) as [Dtype, ...Dtype[]];

export const isDtype = (name: string): name is Dtype => Object.hasOwn(DTYPES, name);

export const isScalarDtype = (dtype: Dtype): dtype is ScalarDtype => DTYPES[dtype].kind !== 'block';
