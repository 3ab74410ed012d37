import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onFile } from './file-source';
import { realPath } from './real-path';

/** The `*.case.yaml` files below a folder, in order. Hidden folders and installed packages are left out. */
export function caseFilesIn(root: string): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  // Links come last, so that a folder that is also here by its own name goes by that.
  const starts = [root];
  function walk(folder: string): void {
    const real = onFile(folder, () => realPath(folder));
    if (visited.has(real)) return;
    visited.add(real);
    const entries = onFile(folder, () => readdirSync(folder, { withFileTypes: true }));
    entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const isLinked = entry.isSymbolicLink() && existsSync(path) && statSync(path).isDirectory();
      if (!isLinked && !entry.isDirectory()) {
        if (/\.case\.ya?ml$/i.test(entry.name)) files.push(path);
      } else if (!entry.name.startsWith('.') && entry.name !== 'node_modules') {
        if (isLinked) starts.push(path);
        else walk(path);
      }
    }
  }
  for (const start of starts) walk(start);
  return files;
}
