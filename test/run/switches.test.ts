import { expect, test } from 'vitest';
import { doubling, elementwise, run } from './cases';

/** Right only where `condition` fails. */
const rightIfOff = (condition) => ({
  'k.wgsl': elementwise(`\n${condition}\ny[i] = 3 * x[i];\n#else\ny[i] = 2 * x[i];\n#endif`),
});

async function verdictOf(defines, params, files, set = {}) {
  const spec = doubling({ params: { N: 100, ...params }, stage: { defines } });
  return (await run(spec, files, { variant: { params: set } })).verdict;
}

test.each([
  [{ FAST: 'F' }, { F: false }, {}, 'pass'],
  [{ FAST: 'F' }, { F: true }, {}, 'fail'],
  [{ FAST: 'F' }, { F: 0 }, {}, 'fail'],
  [{ FAST: 'F' }, { F: true }, { F: 'false' }, 'pass'],
  [{ FAST: 'F' }, { F: true }, { F: '0' }, 'pass'],
  [{ FAST: 'F' }, { F: 1 }, { F: 'false' }, 'pass'],
  [{ FAST: 'FAST' }, { FAST: 'G', G: 'N % 8 == 0' }, {}, 'pass'],
  [{ FAST: 'false' }, {}, {}, 'pass'],
  [{ FAST: '!F' }, { F: true }, {}, 'pass'],
  [{ FAST: 'N > 64 ? false : 4' }, {}, {}, 'pass'],
  [{ FAST: 'N > 64 ? 0 : false' }, {}, {}, 'fail'],
  [{ FAST: 'OTHER', OTHER: false }, {}, {}, 'pass'],
])(
  '#ifdef with the defines %j, the params %j and --set %j',
  async (defines, params, set, verdict) => {
    expect(await verdictOf(defines, params, rightIfOff('#ifdef FAST'), set)).toBe(verdict);
  },
);

test('a false param is 0 in code, and beats the default of the file', async () => {
  const inCode = { 'k.wgsl': elementwise('y[i] = (2 + FAST) * x[i];') };
  const withDefault = rightIfOff('#ifndef FAST\n#define FAST 1\n#endif\n#if FAST');
  for (const files of [inCode, withDefault])
    expect(await verdictOf({ FAST: 'F' }, { F: false }, files)).toBe('pass');
});

test('each runs both sides of a switch', async () => {
  const spec = doubling({ each: { F: [false, true] }, stage: { defines: { FAST: 'F' } } });
  const { rows } = await run(spec, rightIfOff('#if defined(FAST)'));
  expect(rows.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);
});
