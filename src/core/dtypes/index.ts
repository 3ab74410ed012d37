export interface DtypeTraits {
  blockElements: number;
  blockBytes: number;
}

export const DTYPES = {
  f32: { blockElements: 1, blockBytes: 4 },
} as const satisfies Record<string, DtypeTraits>;

export type Dtype = keyof typeof DTYPES;
