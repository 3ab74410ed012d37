import { hasParts } from '../has-parts';

/**
 * A long answer crosses three processes on its way to the page, and none of them may stall on it.
 * So its lists travel in parcels, which the page fetches one at a time.
 */
export interface Parcel {
  /** The keys that lead from the answer to the list that these items continue. */
  path: (string | number)[];
  /** As JSON where that holds them exactly, since a text crosses many times faster than objects. */
  items: unknown[] | string;
}

/** Stands for an answer whose long lists are empty until its parcels are added. */
export interface Parcelled {
  $parcels: { id: string; count: number };
  head: unknown;
}

export interface ParcelApi {
  parcel(id: string, index: number): Promise<Parcel>;
}

/** The most values in a parcel, unless one item has more. */
const PARCEL_VALUES = 20_000;
/** A list with fewer stays where it is. */
const LONG_LIST_VALUES = 3000;

const fitsJson = (value: unknown): boolean =>
  typeof value === 'number'
    ? Number.isFinite(value) && !Object.is(value, -0)
    : value === null || typeof value === 'string' || typeof value === 'boolean';

/** Leaves `answer` as it is. */
export function intoParcels(answer: unknown): { head: unknown; parcels: Parcel[] } {
  let parcels: Parcel[] = [];
  const path: Parcel['path'] = [];
  /** The values that have been passed and not parcelled, and those that JSON would change. */
  let [values, misfits] = [0, 0];

  function lightenPart(key: string | number, part: unknown): unknown {
    path.push(key);
    const light = lighten(part);
    path.pop();
    return light;
  }

  function lightenList(list: unknown[]): unknown[] {
    const before = { values, misfits, parcels: parcels.length };
    const own: Parcel[] = [];
    let items: unknown[] = [];
    const seal = (): void => {
      const isExact = misfits === before.misfits;
      own.push({ path: [...path], items: isExact ? JSON.stringify(items) : items });
      [items, values, misfits] = [[], before.values, before.misfits];
    };
    for (let index = 0; index < list.length; index++) {
      items.push(lightenPart(index, list[index]));
      if (values - before.values >= PARCEL_VALUES) seal();
    }
    if (own.length === 0 && values - before.values < LONG_LIST_VALUES) return items;
    if (items.length > 0) seal();
    // A list must be whole before the lists within its items can be continued.
    parcels = parcels.slice(0, before.parcels).concat(own, parcels.slice(before.parcels));
    return [];
  }

  function lighten(value: unknown): unknown {
    values++;
    if (Array.isArray(value)) return lightenList(value);
    if (!hasParts(value)) {
      if (!fitsJson(value)) misfits++;
      return value;
    }
    const sealed = parcels.length;
    let light = value as Record<string, unknown>;
    for (const key of Object.keys(value)) {
      if (light[key] === undefined) continue;
      const part = lightenPart(key, light[key]);
      if (parcels.length > sealed) light = { ...light, [key]: part };
    }
    return light;
  }

  const head = lighten(answer);
  return { head, parcels };
}

export const isParcelled = (answer: unknown): answer is Parcelled =>
  hasParts(answer) && '$parcels' in answer;

export function addParcel(head: unknown, { path, items }: Parcel): void {
  const list = path.reduce((part, key) => (part as Record<string, unknown>)[key], head);
  for (const item of typeof items === 'string' ? (JSON.parse(items) as unknown[]) : items)
    (list as unknown[]).push(item);
}
