import { DTYPES, type Dtype } from '../dtypes';
import { InputError } from '../errors';
import type { Limits } from '../protocol/limits';
import { limitText } from '../protocol/number-text';
import { coarserGrid, subnormalStep, type FloatGrid } from './float-grid';

/** A line may be this many times further off than the tensor, and an element this many. */
export const LINE_FACTOR = 4;
export const ELEMENT_FACTOR = 10;
/** An error of more than this share of its value is gross. From this r on, any element may have one. */
export const GROSS_ERROR = 1 / 2;
export const GROSS_RELATIVE = GROSS_ERROR / ELEMENT_FACTOR;
/** An error of more than this share of its value is clear: rounding to bf16 leaves half as much. */
export const CLEAR_ERROR = 1 / 128;
/** A share of gross errors is taken of at least this many, so that a stray one raises no suspicion. */
export const MIN_SUSPECTS = 8;
/** Fewer values than this say too little about a line. */
export const MIN_LINE_VALUES = 32;
/** Values from here down mask a score. */
export const MASK_VALUE = -1e4;

export const PRECISION_LIMITS = { f32: 2e-5, f16: 2e-3, bf16: 1e-2, q8: 2e-2 } as const;

/** |got − ref| ≤ atol + rtol·|ref|. */
export interface Closeness {
  atol: number;
  rtol: number;
}

const EQUAL: Closeness = { atol: 0, rtol: 0 };

/** From the coarsest float type to the finest. */
const FLOAT_LIMITS: { dtype: Dtype; relative: number; torch: Closeness }[] = [
  { dtype: 'bf16', relative: PRECISION_LIMITS.bf16, torch: { atol: 1e-5, rtol: 1.6e-2 } },
  { dtype: 'f16', relative: PRECISION_LIMITS.f16, torch: { atol: 1e-5, rtol: 1e-3 } },
  { dtype: 'f32', relative: PRECISION_LIMITS.f32, torch: { atol: 1e-5, rtol: 1.3e-6 } },
  { dtype: 'f64', relative: PRECISION_LIMITS.f32, torch: { atol: 1e-7, rtol: 1e-7 } },
];

/** Limits worked out for two types. Plain data, so that it reaches other threads. */
export interface Rules {
  /** The number r behind the tensor, line and element rules. */
  relative: number;
  /** Whether those three rules decide. Otherwise they only tell what the defaults would say. */
  scoped: boolean;
  /** r where nothing is set, or null for types that must then be equal. */
  defaultRelative: number | null;
  /** Taken off each error before the three rules apply. */
  step: number;
  /** Zero stands for any magnitude below this. */
  flushBelow: number;
  /** Reference values of this magnitude or more enter no sum or mean. */
  loudFrom: number;
  closeness: Closeness[];
  sameBits: boolean;
  ulp: number | null;
  nmse: number | null;
  matchNonFinite: boolean;
  grid: FloatGrid | null;
  text: string;
}

export function checkLimits(limits: Limits): void {
  for (const key of ['relL1', 'atol', 'rtol', 'ulp', 'nmse'] as const) {
    const limit = limits[key];
    if (limit !== undefined && !(Number.isFinite(limit) && limit >= 0)) {
      throw new InputError({ place: key, expected: 'a finite number from 0', found: `${limit}` });
    }
  }
}

export function resolveRules(got: Dtype, ref: Dtype, limits: Limits): Rules {
  checkLimits(limits);
  const { precision, relL1, atol, rtol, ulp, nmse, exact, preset } = limits;
  const bothFloat = DTYPES[got].kind === 'float' && DTYPES[ref].kind === 'float';
  const coarser = FLOAT_LIMITS.find(({ dtype }) => bothFloat && (dtype === got || dtype === ref));
  const defaultRelative = coarser?.relative ?? null;
  const relative =
    relL1 ?? Math.max(defaultRelative ?? 0, precision ? PRECISION_LIMITS[precision] : 0);

  const closeness: Closeness[] = [];
  const texts: string[] = [];
  if (exact) {
    closeness.push(EQUAL);
    texts.push('exact');
  }
  if (preset) {
    closeness.push(coarser?.torch ?? EQUAL);
    texts.push(preset);
  }
  if (atol !== undefined || rtol !== undefined)
    closeness.push({ atol: atol ?? 0, rtol: rtol ?? 0 });
  for (const [name, limit] of Object.entries({ atol, rtol, ulp, nmse })) {
    if (limit !== undefined) texts.push(`${name} ${limitText(limit)}`);
  }

  const scoped = relL1 !== undefined || precision !== undefined || (bothFloat && !texts.length);
  if (scoped) texts.unshift(limitText(relative));
  if (texts.length === 0) {
    closeness.push(EQUAL);
    texts.push('equal');
  }

  const arithmetic = precision === 'f16' ? coarserGrid(got, ref, 'f16') : coarserGrid(got, ref);
  return {
    relative,
    scoped,
    defaultRelative,
    step: subnormalStep(arithmetic),
    flushBelow: limits.subnormals === 'flush' && arithmetic ? 2 ** arithmetic.minExponent : 0,
    loudFrom: Infinity,
    closeness,
    sameBits: exact === true,
    ulp: ulp ?? null,
    nmse: nmse ?? null,
    matchNonFinite: limits.nonFinite === 'match',
    grid: coarserGrid(got, ref),
    text: texts.join(', '),
  };
}
