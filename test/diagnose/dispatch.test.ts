import { expect, test } from 'vitest';
import { run } from '../run/cases';

/** What is said of a kernel that should double 32 columns, by workgroups of 32 × 4. */
async function said({ rows, workgroups, body, inPlace = false }) {
  const x = { shape: [rows, 32], formula: 'i + 1' };
  const { findings } = await run(
    {
      tensors: { x, y: inPlace ? x : { shape: x.shape } },
      stages: [
        {
          name: 'double',
          shader: 'k.wgsl',
          workgroups,
          expect: { y: { ref: { formula: '2 * x' } } },
        },
      ],
    },
    {
      'k.wgsl': `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.y * 32 + id.x;
  if (i >= arrayLength(&y)) { return; }
  ${body}
}`,
    },
  );
  expect(findings).toMatchObject([{ kind: 'unwritten' }]);
  return findings[0].message;
}

test.each([
  [37, 36, 10],
  [33, 32, 10],
  [9, 8, 3],
])('a guard that ends %d rows at %d is not put down to the dispatch', async (rows, end, groups) => {
  const body = `if (id.y < ${end}) { y[i] = 2 * x[i]; }`;
  expect(await said({ rows, workgroups: [1, groups], body })).toMatch(/\(the last\)\.$/);
});

test.each([false, true])(
  'a short dispatch is named by its own axis, in place: %s',
  async (inPlace) => {
    const message = await said({ rows: 37, workgroups: [1, 9], body: 'y[i] = 2 * x[i];', inPlace });
    expect(message).toMatch(/The dispatch covers 36 of 37 rows: 9 workgroups of 4 along y\.$/);
  },
);

test('values that are stored unchanged are not said to have had no store', async () => {
  const body = 'y[i] = select(1.0, 2.0, id.y < 1) * x[i] + f32(id.x / 32);';
  expect(await said({ rows: 8, workgroups: [1, 2], body, inPlace: true })).toBe(
    'The wrong values are what it held before the stage: 224 of 256 values, only in rows from 1 on. ' +
      'Either no store reached them, or the stage stored them unchanged.',
  );
});
