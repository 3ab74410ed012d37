// What npm runs before it packs the project, or installs it from git.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from './build.js';
import { npm } from './commands.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

// Set-up runs `npm ci` and then builds by itself, and a clone needs no declarations.
if (process.env.npm_command !== 'ci') {
  build(root);
  // A build empties its folder, so declarations that are there are current.
  if (!existsSync(`${root}/out/main/library.d.ts`)) npm(root, 'run --silent build:types');
}
