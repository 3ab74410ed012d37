import { resolve } from 'node:path';

/** Keeps what follows a '#', which is a tensor's name and no path. */
export function absoluteReference(reference: string): string {
  const [file, ...name] = reference.split('#');
  return [resolve(file), ...name].join('#');
}
