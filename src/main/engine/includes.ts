import { dirname, resolve } from 'node:path';
import type { CaseDocument } from '../../core/case/load';
import { valuesUnder } from './remote/plain-data';

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(?:["<]([^">\n]+)[">]|(\S+))/gm;

/** The `include` folders of every stage, pass, arm and reference, as the case spells them. */
export const includeFoldersOf = ({ spec }: CaseDocument): string[] =>
  valuesUnder(spec, 'include')
    .flat()
    .filter((folder) => typeof folder === 'string');

/** For each `#include` of a file, whatever `#if` says, the paths that the preprocessor tries in turn. */
export function includeCandidates(
  { path, text }: { path: string; text: string },
  kernel: string,
  folders: readonly string[],
): string[][] {
  const searched = [...new Set([dirname(path), dirname(kernel), ...folders])];
  return [...text.matchAll(INCLUDE)].map((match) =>
    searched.map((folder) => resolve(folder, match.at(1) ?? match[2])),
  );
}
