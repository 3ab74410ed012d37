import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This file lies three folders deep, both as a source and as a chunk that the entries share. */
export const PACKAGE_ROOT = resolve(fileURLToPath(import.meta.url), '../../../..');

const manifest = readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8');
export const { version: VERSION } = JSON.parse(manifest) as { version: string };

/** The built file of an entry in `electron.vite.config.ts`. */
export const entryPath = (name: string): string => join(PACKAGE_ROOT, 'out', 'main', `${name}.js`);
