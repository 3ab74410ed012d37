import { hasParts } from '../../../core/has-parts';

/** The values of this key, at any depth. */
export function valuesUnder(data: unknown, key: string): unknown[] {
  if (!hasParts(data)) return [];
  return Object.entries(data).flatMap(([name, value]: [string, unknown]) =>
    name === key ? [value] : valuesUnder(value, key),
  );
}

/** The other machines that the adapter settings of a call name. */
export const hostsIn = (args: unknown[]): string[] =>
  valuesUnder(args, 'adapter')
    .map((adapter) => hasParts(adapter) && 'host' in adapter && adapter.host)
    .filter((host) => typeof host === 'string');

/** A copy in which every string, keys too, has been through `map`. */
export function mapStrings<T>(data: T, map: (text: string) => string): T {
  if (typeof data === 'string') return map(data) as T;
  if (!hasParts(data)) return data;
  if (Array.isArray(data)) return data.map((item: unknown) => mapStrings(item, map)) as T;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]: [string, unknown]) => [
      map(key),
      mapStrings(value, map),
    ]),
  ) as T;
}
