import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Not named `require`: the bundler declares that in any chunk that calls it.
const load = createRequire(import.meta.url);

/** The package refers to itself by name, which works from the sources and from any bundle. */
export const PACKAGE_ROOT = dirname(load.resolve('kernelscope/package.json'));

export const { version: VERSION } = load('kernelscope/package.json') as { version: string };

/** The built file of an entry in `electron.vite.config.ts`. */
export const entryPath = (name: string): string => join(PACKAGE_ROOT, 'out', 'main', `${name}.js`);
