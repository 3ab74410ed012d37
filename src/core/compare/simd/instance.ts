import { assemblyInstance } from '../../assembly-instance';
import binary from './tile.as.ts?wasm';

export type Setting =
  | 'step'
  | 'slope'
  | 'loudFrom'
  | 'atol'
  | 'rtol'
  | 'ulpLimit'
  | 'sameBits'
  | 'matchNonFinite'
  | 'ulpShift'
  | 'ulpUnit'
  | 'linePitch'
  | 'sumsPitch'
  | 'keptFlagsOffset'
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
] as const;

type Extreme =
  | 'maxAbsRef'
  | 'maxNegativeRef'
  | 'maxUlp'
  | 'neededAtol'
  | 'grossShare'
  | 'neededSlope'
  | 'largestError'
  | 'largestErrorAt'
  | 'firstNonFinite'
  | 'mismatches'
  | 'firstMismatch'
  | 'lastMismatch'
  | 'worstMismatch'
  | 'worstMismatchAt';

type GlobalName = Setting | (typeof SUMS)[number] | Extreme;
type Widen = (from: number, to: number, length: number) => void;

/** The exports of tile.as.ts. */
export type Instance = Record<GlobalName, { value: number }> & {
  memory: { buffer: ArrayBuffer };
  reset(): void;
  scan(...parameters: number[]): number;
  subtract(got: number, ref: number, length: number, deltas: number): void;
  writeStates(deltas: number, flags: number, length: number, states: number): number;
  widenF16: Widen;
  widenBf16: Widen;
};

export const instantiate = (memoryBytes: number): Instance =>
  assemblyInstance(binary, memoryBytes) as Instance;
