import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { PathEntry } from '../../core/protocol/desktop';
import { PACKAGE_ROOT } from '../engine/installation';
import { isInside } from '../engine/is-inside';
import { realPath } from '../engine/real-path';

const SHIPPED_FOLDERS = ['fixtures', 'shaders'].map((name) => realPath(join(PACKAGE_ROOT, name)));

export function isShipped(path: string): boolean {
  const real = realPath(path);
  return SHIPPED_FOLDERS.some((folder) => isInside(folder, real));
}

export function describePath(path: string): PathEntry {
  if (!existsSync(path)) return { path, kind: 'missing' };
  return { path, kind: statSync(path).isDirectory() ? 'folder' : 'file' };
}
