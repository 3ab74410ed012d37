import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Set-up writes to standard error only, so that `npm start -- --json` stays one document. */
export const say = (message) => console.error(message);

/** Runs a program with its output shown, and tells whether it succeeded. */
export const succeeds = (program, words, options) =>
  spawnSync(program, words, { stdio: ['ignore', 2, 2], ...options }).status === 0;

/** Through a shell, because npm is a batch file on Windows. */
export function npm(root, words) {
  if (!succeeds(`npm ${words}`, [], { cwd: root, shell: true })) {
    throw new Error(`"npm ${words}" failed; its output is above.`);
  }
}

export const isOnPath = (program) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
