import { dirname, relative, sep } from 'node:path';

/** How a file that is kept in git names another: relative to itself, with forward slashes. */
export const storedPath = (from: string, to: string): string =>
  relative(dirname(from), to).replaceAll(sep, '/');
