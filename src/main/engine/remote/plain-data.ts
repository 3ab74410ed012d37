import { hasParts } from '../../../core/has-parts';

/** The values of this key, at any depth. */
export function valuesUnder(data: unknown, key: string): unknown[] {
  if (!hasParts(data)) return [];
  return Object.entries(data).flatMap(([name, value]: [string, unknown]) =>
    name === key ? [value] : valuesUnder(value, key),
  );
}

/** The other machines that a call names: for its adapter, or as the place of its dumps. */
export const hostsIn = (args: unknown[]): string[] =>
  [...valuesUnder(args, 'adapter'), ...valuesUnder(args, 'remote')]
    .map((setting) => hasParts(setting) && 'host' in setting && setting.host)
    .filter((host) => typeof host === 'string');

/** The dumps of a call that mean the other machine's files, even where this one has the same paths. */
export const pathsThere = (args: unknown[]): unknown[] =>
  valuesUnder(args, 'remote').some(hasParts)
    ? ['path', 'got', 'ref'].flatMap((key) => valuesUnder(args, key))
    : [];

/** Texts of this machine that need not exist: a lock file, and includes of which side B has its own. */
export function optionalTexts(args: unknown[]): string[] {
  const byKernel = valuesUnder(args, 'ownIncludes').filter(hasParts);
  const includes = [
    ...valuesUnder(args, 'includes'),
    ...byKernel.flatMap((kernels): unknown[] => Object.values(kernels)),
  ];
  return [
    ...valuesUnder(args, 'lock').filter((lock) => typeof lock === 'string'),
    ...includes.filter(hasParts).flatMap((texts) => Object.keys(texts)),
  ];
}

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
