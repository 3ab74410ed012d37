import { posix } from 'node:path';
import { preprocess } from '../../src/core/wgsl/preprocess';

/** Preprocesses `/k/main.wgsl`, with other files held in memory. */
export function shaderOf(text, { files = {}, defines = {}, includePaths = [] } = {}) {
  const all = new Map(Object.entries({ '/k/main.wgsl': text, ...files }));
  return preprocess({
    file: '/k/main.wgsl',
    defines,
    includePaths,
    readText: (path) => all.get(path),
    resolve: posix.resolve,
  });
}
