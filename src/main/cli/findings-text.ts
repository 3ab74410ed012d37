import { isAbsolute, relative } from 'node:path';
import { fileName } from '../../core/errors';
import type { Finding } from '../../core/protocol/result';
import { plainText } from './plain-text';

/** The shorter way to name a file from the working folder. */
export function displayPath(path: string): string {
  const near = isAbsolute(path) ? relative(process.cwd(), path) : path;
  return plainText(near.length > 0 && near.length < path.length ? near : path);
}

/** `file:line:column: kind: message`, which editors and terminals turn into a link. */
/** The compiler's own lines are kept, and indented so that none can pose as a finding or a verdict. */
const messageText = (kind: Finding['kind'], message: string): string =>
  kind === 'compile'
    ? message.split('\n').filter(Boolean).map(plainText).join('\n    ')
    : plainText(message);

export function findingText({ kind, message, file, line, column }: Finding): string {
  if (file === undefined) return `${kind}: ${messageText(kind, message)}`;
  const place = [displayPath(file), line, column].filter((part) => part !== undefined).join(':');
  const name = fileName(file);
  const repeatsName = message.startsWith(`${name}: `) || message.startsWith(`${name}, `);
  return `${place}: ${kind}: ${messageText(kind, repeatsName ? message.slice(name.length + 2) : message)}`;
}
