import { countOf } from '../protocol/number-text';

/** The notes on the files of a folder, or on shards: each once, behind the files that it is about. */
export function memberNotes(members: Iterable<[file: string, notes?: string[]]>): string[] {
  const noted = new Map<string, { first: string; others: number }>();
  for (const [file, notes] of members) {
    for (const note of new Set(notes)) {
      const earlier = noted.get(note);
      if (earlier) earlier.others++;
      else noted.set(note, { first: file, others: 0 });
    }
  }
  return [...noted].map(
    ([note, { first, others }]) =>
      `In ${first}${others > 0 ? ` and ${countOf(others, 'more file')}` : ''}: ${note}`,
  );
}
