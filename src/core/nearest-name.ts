import { closest, distance } from 'fastest-levenshtein';

const MAX_LISTED = 8;

/** The remedy for a name that is not among the valid ones. */
export function suggestName(name: string, valid: Iterable<string>): string {
  const names = [...valid];
  if (names.length === 0) return 'There is none.';
  const nearest = closest(name, names);
  const [typed, meant] = [name.toLowerCase(), nearest.toLowerCase()];
  const isAlike = distance(typed, meant) <= Math.max(2, typed.length / 2) || meant.includes(typed);
  if (isAlike || names.length === 1) return `Did you mean "${nearest}"?`;
  const listed = names.slice(0, MAX_LISTED).map((each) => `"${each}"`);
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return `There are ${listed.join(', ')}${rest}.`;
}
