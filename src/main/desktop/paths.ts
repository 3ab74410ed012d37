import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { PathEntry } from '../../core/protocol/desktop';
import { PACKAGE_ROOT } from '../engine/installation';
import { isInside } from '../engine/is-inside';

/** Where a write would land: links are followed, also above a file that does not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync(absolute);
  const parent = dirname(absolute);
  return parent === absolute ? absolute : join(realPath(parent), basename(absolute));
}

const SHIPPED_FOLDERS = ['fixtures', 'shaders'].map((name) => realPath(join(PACKAGE_ROOT, name)));

export function isShipped(path: string): boolean {
  const real = realPath(path);
  return SHIPPED_FOLDERS.some((folder) => isInside(folder, real));
}

export function describePath(path: string): PathEntry {
  if (!existsSync(path)) return { path, kind: 'missing' };
  return { path, kind: statSync(path).isDirectory() ? 'folder' : 'file' };
}
