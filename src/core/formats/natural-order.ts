/** Pads each run of digits, so that layers.65 sorts before layers.100 in every locale. */
const sortKey = (name: string): string => name.replace(/\d+/g, (run) => run.padStart(20, '0'));

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export function inNaturalOrder<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, key: sortKey(nameOf(item)) }))
    .sort((a, b) => compare(a.key, b.key) || compare(nameOf(a.item), nameOf(b.item)))
    .map(({ item }) => item);
}
