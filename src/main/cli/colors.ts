import { isatty } from 'node:tty';
import picocolors from 'picocolors';

const { FORCE_COLOR = '' } = process.env;

// Left to itself, the library also colours a pipe or a file, on Windows and wherever CI is set.
export const colors = picocolors.createColors(
  FORCE_COLOR === ''
    ? picocolors.isColorSupported && isatty(1)
    : !['0', 'false'].includes(FORCE_COLOR),
);
