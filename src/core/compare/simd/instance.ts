import binary from './tile.as.ts?wasm';

export type Setting =
  | 'step'
  | 'slope'
  | 'atol'
  | 'rtol'
  | 'ulpLimit'
  | 'sameBits'
  | 'matchNonFinite'
  | 'ulpShift'
  | 'ulpUnit'
  | 'linePitch'
  | 'flags';

export const SUMS = [
  'count',
  'live',
  'demanded',
  'nonFiniteGot',
  'nonFiniteRef',
  'nonFinite',
  'error',
  'excess',
  'absRef',
  'errorSquares',
  'refSquares',
  'deltaByRef',
  'unmaskedCount',
  'unmaskedExcess',
  'unmaskedWeight',
] as const;

export const EXTREMES = [
  'maxAbsRef',
  'maxNegativeRef',
  'maxUlp',
  'neededAtol',
  'neededSlope',
  'largestError',
  'largestErrorAt',
  'firstNonFinite',
  'mismatches',
  'firstMismatch',
  'lastMismatch',
  'worstMismatch',
  'worstMismatchAt',
] as const;

type GlobalName = Setting | (typeof SUMS | typeof EXTREMES)[number];
type Widen = (from: number, to: number, length: number) => void;

/** The exports of tile.as.ts. */
export type Instance = Record<GlobalName, { value: number }> & {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  scan(...parameters: number[]): number;
  widenF16: Widen;
  widenBf16: Widen;
};

const PAGE_BYTES = 65536;
let compiled: WebAssembly.Module | undefined;

/** Memory that is never touched costs nothing. */
export function instantiate(memoryBytes: number): Instance {
  compiled ??= new WebAssembly.Module(binary);
  const instance = new WebAssembly.Instance(compiled).exports as unknown as Instance;
  instance.memory.grow(Math.ceil(memoryBytes / PAGE_BYTES));
  return instance;
}
