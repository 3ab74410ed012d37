import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { DTYPES } from '../../src/core/dtypes';
import { readBigInts, readValues } from '../../src/core/tensor/read';
import { Files } from '../../src/main/engine/files';
import { folderWith } from '../project/scratch';

export * from './builders';

export const DATA = join(import.meta.dirname, '../data/formats');

export const sample = (path) => readFileSync(join(DATA, path));

export function newFiles() {
  const files = new Files();
  onTestFinished(() => files.close());
  return files;
}

/** Opens `content` as a file of that name. */
export const openAs = (name, content, options?) =>
  newFiles().open(join(folderWith({ [name]: content }), name), options);

/** Integers as bigints, so that 64 bits are compared exactly. */
export const valuesOf = async (tensor) => [
  ...(await (DTYPES[tensor.dtype].kind === 'int' ? readBigInts : readValues)(tensor)),
];

export const namesOf = (entries) => entries.map(({ name }) => name);
