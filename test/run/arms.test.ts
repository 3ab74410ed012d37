import { describe, expect, test } from 'vitest';
import { DOUBLE, doubling, elementwise, kernelscope, run, verdicts, writeCase } from './cases';

const TWICE = { ref: { formula: '2 * (i + 1)' } };
const edit = (body) => ({ edit: [{ file: 'k.wgsl', replace: '2 * x[i]', with: body }] });
const arms = ({ rows }) => rows.map(({ arm, verdict }) => `${arm}: ${verdict}`);
const messages = ({ findings }) => findings.map(({ message }) => message).join('\n');

describe('each', () => {
  const spec = doubling({
    params: {},
    each: { N: [3, 70], KIND: ['odd', 'even'] },
    tensors: { x: { shape: ['N'], formula: "2 * i + (KIND == 'odd')" } },
    stage: { expect: { y: { ref: { formula: '2 * x' } } } },
  });

  test('runs every combination, and finds the size that fails', async () => {
    const short = { 'k.wgsl': elementwise('if (i < 64u) { y[i] = 2 * x[i]; }') };
    expect(arms(await run(spec, short))).toEqual([
      'N=3 odd: pass',
      'N=3 even: pass',
      'N=70 odd: fail',
      'N=70 even: fail',
    ]);
  });

  test('a request picks one value, listed or not', async () => {
    const result = await run(spec, DOUBLE, { variant: { params: { N: '9' } } });
    expect(arms(result)).toEqual(['odd: pass', 'even: pass']);
    expect(result.rows[0].count).toBe(9);
  });

  test('an arm is compared with the arm of its own combination', async () => {
    const paired = doubling({
      params: {},
      each: { N: [3, 70] },
      arms: { a: {}, b: edit('x[i] + x[i]') },
      stage: { expect: { y: { ref: { arm: 'a' }, exact: true } } },
    });
    expect(arms(await run(paired, DOUBLE))).toEqual(['N=3 b: pass', 'N=70 b: pass']);
  });

  test('a rival that fixes a varied param is still held to the references of the case', async () => {
    const scaled = doubling({
      each: { SCALE: [1, 2] },
      tensors: { x: { shape: ['N'], formula: 'SCALE * (i + 1)' } },
      stage: { expect: { y: { ref: { formula: '2 * x' } } } },
      rivals: { louder: { params: { SCALE: 3 } } },
    });
    expect((await run(scaled, DOUBLE)).verdict).toBe('pass');
  });

  test.each([
    [{ each: { N: [1, 2] } }, /under "params" too/],
    [{ each: { M: [1, 1] } }, /lists a value twice/],
    [{ each: { M: [] } }, /each\.M/],
    [{ each: Object.fromEntries([...'ABCDEFGHIJKLMO'].map((name) => [name, [1, 2]])) }, /at most/],
  ])('%j is refused', async (more, words) => {
    const result = await run(doubling(more), DOUBLE);
    expect(result.verdict).toBe('error');
    expect(messages(result)).toMatch(words);
  });
});

describe('a param that is a word', () => {
  const spec = (when) => doubling({ each: { KIND: ['odd', 'even'] }, stage: { when } });

  test.each([
    ["KIND == 'odd'", ['odd: pass']],
    ["'odd' != KIND", ['even: pass']],
  ])('%s picks its arm', async (when, wanted) => {
    expect(arms(await run(spec(when), DOUBLE))).toEqual(wanted);
  });

  test.each(["N == 'odd'", "KIN == 'odd'", "KIND < 'odd'"])('%s is an error', async (when) => {
    expect((await run(spec(when), DOUBLE)).verdict).toBe('error');
  });
});

describe('a stage', () => {
  const require = [{ that: 'N < 64', else: '{N} is too many' }];

  test('is refused by its own precondition only where it runs', async () => {
    expect(messages(await run(doubling({ stage: { require } }), DOUBLE))).toContain(
      '100 is too many',
    );
    const spec = doubling();
    spec.stages.push({ name: 'small', when: 'N < 64', require, skipped: '{N} is past its limit' });
    const result = await run(spec, DOUBLE);
    expect(result.verdict).toBe('pass');
    expect(messages(result)).toBe('Stage "small" is skipped: 100 is past its limit.');
  });

  test('sets a view, and leaves the rest of its buffer', async () => {
    const spec = doubling({
      tensors: { part: { view: 'x', offset: 3, shape: [2] } },
      stage: {
        set: { part: { fill: 50 } },
        expect: { y: { ref: { formula: 'i == 3 || i == 4 ? 100 : 2 * (i + 1)' } } },
      },
    });
    expect(verdicts(await run(spec, DOUBLE))).toEqual(['y: pass']);
  });

  test('poisons a view again, so that an earlier result cannot pass for a new one', async () => {
    const spec = doubling({ tensors: { part: { view: 'y', offset: 64, shape: [36] } } });
    spec.stages.push({ ...spec.stages[0], name: 'again', set: { part: {} }, workgroups: [1] });
    expect((await run(spec, DOUBLE)).rows[1]).toMatchObject({ verdict: 'fail', unwritten: 36 });
  });

  test('says what a broken condition read', async () => {
    const spec = doubling({ stage: { expect: { small: { holds: 'y - x < 40' } } } });
    expect((await run(spec, DOUBLE)).rows[0].reason).toBe(
      'y - x < 40 does not hold at 61 elements, first [39], where y = 80, x = 40.',
    );
  });
});

describe('a rival', () => {
  const late = edit('select(2 * x[i], 0.0, i == 64u)');
  const sized = (rival) =>
    doubling({ arms: { few: { params: { N: 8 } }, many: {} }, rivals: { late: rival } });

  test('names the row that caught it, and its edit', async () => {
    expect((await run(sized(late), DOUBLE)).rows.at(-1).challenge).toMatchObject({
      kind: 'rival',
      catcher: { stage: 'double', tensor: 'y', step: 0, arm: 'many' },
      evidence: expect.stringMatching(/over the limit/),
      edits: [{ line: 8, replace: '2 * x[i]' }],
    });
  });

  test('must be caught in the arms that it lists', async () => {
    expect((await run(sized({ ...late, arms: ['few'] }), DOUBLE)).verdict).toBe('fail');
    expect((await run(sized({ ...late, arms: ['mny'] }), DOUBLE)).verdict).toBe('error');
  });

  test('applies only where its condition holds in some arm', async () => {
    const spec = sized({ ...late, when: 'N > 64' });
    expect((await run(spec, DOUBLE)).rows).toHaveLength(3);
    const small = await run(spec, DOUBLE, { variant: { params: { N: 64 } } });
    expect(arms(small)).toEqual(['few: pass', 'many: pass']);
  });
});

test('a refusal may ask for a row that cannot fail', async () => {
  const zeros = { tensors: { x: { shape: ['N'], fill: 0 } } };
  const spec = doubling({
    stage: { expect: { y: { ref: { formula: '2 * x' } } } },
    refusals: {
      zeros: { ...zeros, vacuous: 'y', says: 'non-zero' },
      'other words': { ...zeros, vacuous: 'y', says: 'same source' },
      'before launch': { ...zeros, says: 'non-zero' },
      sound: { params: { N: 5 }, vacuous: 'y', says: 'non-zero' },
    },
  });
  expect(verdicts(await run(spec, DOUBLE)).slice(1)).toEqual([
    'zeros: pass',
    'other words: fail',
    'before launch: fail',
    'sound: fail',
  ]);
});

test('the terminal lists rivals and refusals with what caught each', () => {
  const spec = doubling({
    require: [{ that: 'N > 0', else: 'there is nothing to double' }],
    stage: { expect: { y: { ...TWICE, exact: true }, positive: { holds: 'y > 0' } } },
    rivals: { tripled: edit('3 * x[i]'), absolute: edit('2 * abs(x[i])') },
    refusals: { empty: { params: { N: 0 }, says: 'nothing' } },
  });
  const { stdout, status } = kernelscope(['run', writeCase(spec, DOUBLE)], {
    env: { ...process.env, NO_COLOR: '1' },
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^double +positive +holds +✓ pass$/m);
  expect(stdout).toContain(`Rivals
  ✓ tripled: caught by y of stage double
      100 of 100 values differ, first at [0]: got 0x40400000 (3), expected 0x40000000 (2).
  ✕ absolute: not caught
      This fixture cannot see that: every row passes with the rival "absolute".

Refusals
  ✓ empty: there is nothing to double.`);
  expect(stdout).toContain('First failure: the rival "absolute"');
});
