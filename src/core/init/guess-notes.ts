import type { Finding } from '../protocol/result';

const GUESSED_LINE = /^\s*[^#\s].*\s#\s*guess\b/;

/** A wrong guess fails as a wrong kernel does, so the report says that there are some. */
export function guessNotes(file: string, text: string): Finding[] {
  if (!text.includes('guess')) return [];
  const lines = text.split('\n').flatMap((line, at) => (GUESSED_LINE.test(line) ? at + 1 : []));
  if (lines.length === 0) return [];
  const message =
    lines.length === 1
      ? 'This value is still a guess. Check it, and delete its "# guess" comment.'
      : `The values on lines ${lines.join(', ')} are still guesses. Check them, and delete their "# guess" comments.`;
  return [{ kind: 'note', message, file, line: lines[0] }];
}
