import { InputError } from '../errors';
import type { LaunchKeys } from '../protocol/beside';
import { dataOf, typedList } from '../yaml/typed';
import { readDocument } from './document';
import { kernelFields } from './schema/stage';

export type TypedLaunchKeys = { [Key in keyof LaunchKeys]?: string };

/** Reads keys as they are typed in a field or a flag: YAML, with or without its outer brackets. */
export function readLaunchKeys(typed: TypedLaunchKeys): LaunchKeys {
  const keys = Object.entries(typed).flatMap(([key, given = '']): [string, unknown][] => {
    const text = given.trim();
    if (text === '') return [];
    if (key === 'entry') return [[key, text]];
    if (key === 'workgroups') return [[key, typedList(text).map(dataOf)]];
    const yaml = `${key}: ${text.startsWith('{') ? text : `{ ${text} }`}`;
    try {
      return Object.entries(readDocument('', yaml, kernelFields).spec);
    } catch (error) {
      throw new InputError({ problem: `${yaml} cannot be read`, remedy: (error as Error).message });
    }
  });
  const { data, error } = kernelFields.safeParse(Object.fromEntries(keys));
  if (data) return data as LaunchKeys;
  throw new InputError({
    place: String(error.issues[0].path[0]),
    problem: error.issues[0].message,
  });
}
