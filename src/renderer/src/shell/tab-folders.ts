import { fileName } from '../../../core/errors';

const foldersOf = (path: string): string[] => path.split(/[\\/]/).slice(0, -1);

/** As many of a path's last folders as tell it from the others of its name. Empty without any. */
export function tellingFolders(path: string, paths: string[]): string {
  const namesakes = paths.filter((other) => other !== path && fileName(other) === fileName(path));
  if (namesakes.length === 0) return '';
  const ending = (of: string, count: number) => foldersOf(of).slice(-count).join('/');
  let count = 1;
  while (
    count < foldersOf(path).length &&
    namesakes.some((other) => ending(other, count) === ending(path, count))
  )
    count++;
  return ending(path, count) || '/';
}
