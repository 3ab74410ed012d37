import { closest } from 'fastest-levenshtein';

/** The remedy for a name that is not among the valid ones. */
export function suggestName(name: string, valid: Iterable<string>): string {
  const names = [...valid];
  return names.length === 0 ? 'There is none.' : `Did you mean "${closest(name, names)}"?`;
}
