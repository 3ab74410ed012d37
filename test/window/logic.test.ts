import { expect, test } from 'vitest';
import { gotAndRef } from '../../src/core/diff/sides';
import { declarationsIn } from '../../src/renderer/src/features/wgsl-editing/declarations';
import { tellingFolders } from '../../src/renderer/src/shell/tab-folders';

test.each([
  [
    ['/p/a.wgsl', '/q/b.wgsl'],
    ['', ''],
  ],
  [
    ['/p/a.wgsl', '/q/a.wgsl'],
    ['p', 'q'],
  ],
  [
    ['/p/src/a.wgsl', '/q/src/a.wgsl', '/q/lib/a.wgsl'],
    ['p/src', 'q/src', 'lib'],
  ],
  [
    ['/a.wgsl', '/p/a.wgsl'],
    ['/', 'p'],
  ],
  [
    ['C:\\p\\a.wgsl', 'D:\\p\\a.wgsl'],
    ['C:/p', 'D:/p'],
  ],
])('the tabs of %j show the folders %j', (paths, folders) => {
  expect(paths.map((path) => tellingFolders(path, paths))).toEqual(folders);
});

test.each([
  ['/runs/a.npy', '/runs/b.npy', '/runs/b.npy'],
  ['/runs/expected.npy', '/runs/out.npy', '/runs/expected.npy'],
  ['/runs/ref/x.npy', '/runs/new/x.npy', '/runs/ref/x.npy'],
  ['/ref/prefill.npy', '/ref/decode.npy', '/ref/decode.npy'],
  ['/runs/new/y_ref.npy', '/runs/baseline/y.npy', '/runs/new/y_ref.npy'],
  ['C:\\runs\\golden', 'C:\\runs\\mine', 'C:\\runs\\golden'],
])('of %s and %s, the reference is %s', (a, b, reference) => {
  expect(gotAndRef([a, b])).toEqual([reference === a ? b : a, reference]);
});

test('declared names are found in a text that would not parse, each with its scope', () => {
  const text = `#define TILE 4
struct Dims { width: u32 } // fn commented() {}
@group(0) @binding(0) var<storage, read> données: array<f32>;
fn main(id: vec3u) {
#ifdef A
  if (a) {
#else
  if (b) {
#endif
    let inner = ;
  }
}
/* const hidden = 1; */ fn next() { var last = 1`;
  const found = declarationsIn(text).map(({ name, kind, line, lastLine }) => [
    name,
    kind,
    line,
    lastLine,
  ]);
  expect(found).toEqual([
    ['TILE', 'macro', 1, undefined],
    ['Dims', 'type', 2, undefined],
    ['width', 'field', 2, undefined],
    ['données', 'variable', 3, undefined],
    ['main', 'function', 4, undefined],
    ['id', 'variable', 4, 12],
    ['inner', 'variable', 10, 11],
    ['next', 'function', 13, undefined],
    ['last', 'variable', 13, Infinity],
  ]);
});
