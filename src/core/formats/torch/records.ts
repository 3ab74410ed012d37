/** What a pickle says of each thing that it asks to have built. Nothing in them is checked yet. */

/** A storage class, a dtype or another name that only labels data. */
export class Label {
  constructor(readonly name: string) {}
}

export class StorageRecord {
  constructor(
    readonly type: unknown,
    readonly key: unknown,
  ) {}
}

export class TensorRecord {
  constructor(
    readonly storage: unknown,
    readonly offset: unknown,
    readonly shape: unknown,
    readonly strides: unknown,
    /** Flags such as `neg`, which change the values without changing the storage. */
    readonly flags?: unknown,
    /** Set where the storage has no type. */
    readonly dtype?: unknown,
  ) {}
}

/** A tensor whose values are not plain elements of a storage. */
export class OpaqueRecord {
  constructor(
    readonly kind: string,
    readonly shape?: unknown,
  ) {}
}

/** NumPy builds an empty object, and then fills it from a tuple. */
class NumpyRecord {
  state: unknown[] = [];

  __setstate__(state: unknown): void {
    if (Array.isArray(state)) this.state = state;
  }
}

export class NumpyDtypeRecord extends NumpyRecord {
  constructor(readonly code: unknown) {
    super();
  }
}

export class NumpyArrayRecord extends NumpyRecord {}
