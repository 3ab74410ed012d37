export type Values = Float32Array | Float64Array;

interface CommonTraits {
  blockElements: number;
  blockBytes: number;
  /** Fills `target` from little-endian `bytes`, which hold at least that many elements. */
  decode: (bytes: Uint8Array, target: Values) => void;
}

export interface FloatTraits extends CommonTraits {
  kind: 'float' | 'fp8';
  exponentBits: number;
  mantissaBits: number;
  /** Rounds once, to nearest even. Overflow gives infinity, or NaN in a type that has none. */
  encode(values: ArrayLike<number>): Uint8Array;
}

export interface IntegerTraits extends CommonTraits {
  kind: 'int';
  min: bigint;
  max: bigint;
  /** Rounds to nearest even, and refuses a value that is then out of range. */
  encode(values: ArrayLike<number>): Uint8Array;
}

/** How one element of a block comes about: its value is `scale * level + offset`. */
export interface BlockElement {
  /** The stored bits, as an unsigned number. */
  code: number;
  codeBits: number;
  level: number;
  scale: number;
  offset?: number;
  /** The byte of the block that holds the code, or its low bits. */
  byte: number;
}

export interface BlockTraits extends CommonTraits {
  kind: 'block';
  explain(block: Uint8Array, element: number): BlockElement;
}

export type DtypeTraits = FloatTraits | IntegerTraits | BlockTraits;
