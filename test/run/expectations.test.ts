import { describe, expect, test } from 'vitest';
import { ADAPTERS, DOUBLE, doubling, elementwise, run, verdicts } from './cases';

const expecting = (rows, rest) => doubling({ stage: { expect: rows }, ...rest });
const kernel = (body) => ({ 'k.wgsl': elementwise(body) });
const TWICE = { ref: { formula: '2 * x' } };
const NAN = 'bitcast<f32>(0x7fc00000u + u32(x[i]))';

describe.each([
  ['a condition', { holds: 'y > x' }, 'y[i] = 2 * x[i];', 'y[i] = 2 * x[i] - f32(i == 0);'],
  ['a condition, which NaN breaks', { holds: '!(y < 0)' }, 'y[i] = x[i];', `y[i] = ${NAN};`],
  ['a condition on what is unwritten', { holds: 'y < 999' }, 'y[i] = x[i];', 'y[0] = x[0];'],
  ['differs', { differs: 'x' }, 'y[i] = 2 * x[i];', 'y[i] = x[i];'],
  ['differs by', { differs: 'x', by: 0.05 }, 'y[i] = 1.1 * x[i];', 'y[i] = 1.01 * x[i];'],
  ['differs, which NaN does not', { differs: 'x' }, 'y[i] = 2 * x[i];', `y[i] = ${NAN};`],
  [
    'untouched',
    { untouched: true, slice: ['90:'] },
    'if (i < 90) { y[i] = x[i]; }',
    'if (i <= 90) { y[i] = x[i]; }',
  ],
  [
    'oneOf, as a whole',
    { oneOf: { same: 'x', twice: TWICE.ref } },
    'y[i] = 2 * x[i];',
    'y[i] = f32(1 + i % 2) * x[i];',
  ],
  [
    'nanAt, only there',
    { ...TWICE, nanAt: [[3]] },
    `y[i] = select(2 * x[i], ${NAN}, i == 3);`,
    `y[i] = select(2 * x[i], ${NAN}, i == 3 || i == 4);`,
  ],
  [
    'nanAt, not a number',
    { ...TWICE, nanAt: [[3]] },
    `y[i] = select(2 * x[i], ${NAN}, i == 3);`,
    'y[i] = 2 * x[i];',
  ],
  [
    'nanAt, not the poison',
    { ...TWICE, nanAt: [[3]] },
    `y[i] = select(2 * x[i], ${NAN}, i == 3);`,
    'if (i != 3) { y[i] = 2 * x[i]; }',
  ],
  [
    'relativeTo',
    { ...TWICE, relativeTo: { formula: '1000 * x' } },
    'y[i] = 2.001 * x[i];',
    'y[i] = 2.1 * x[i];',
  ],
  [
    'exact',
    { ...TWICE, exact: true },
    'y[i] = 2 * x[i];',
    'y[i] = bitcast<f32>(bitcast<u32>(2 * x[i]) + u32(i == 99));',
  ],
])('%s', (_, y, right, wrong) => {
  test('passes a right kernel and fails a wrong one', async () => {
    expect(verdicts(await run(expecting({ y }), kernel(right)))).toEqual(['y: pass']);
    expect((await run(expecting({ y }), kernel(wrong))).rows).toMatchObject([{ verdict: 'fail' }]);
  });
});

describe.each(ADAPTERS)('on %s, a guard', (name) => {
  const guarded = (body) =>
    run(expecting({ y: TWICE, guard: { guard: true } }), kernel(`y[i] = 2 * x[i]; ${body}`), {
      adapter: { name },
    });

  test('passes stores inside the tensor, and reads outside it', async () => {
    expect((await guarded('_ = x[i + 1];')).verdict).toBe('pass');
  });

  test.each(['i + 1', 'i + 100000', 'i - 100'])('catches a store at %s', async (index) => {
    const { rows } = await guarded(`if (i == 99) { y[${index}] = 2 * x[i]; }`);
    expect(rows[1]).toMatchObject({ verdict: 'fail', reason: expect.stringMatching(/k\.wgsl:8/) });
  });
});

test('a row that informs decides nothing, and a quiet one shows only when it fails', async () => {
  const wrong = { tensor: 'y', ref: 'x' };
  const informed = await run(expecting({ y: TWICE, other: { ...wrong, info: true } }), DOUBLE);
  expect([informed.verdict, ...verdicts(informed)]).toEqual(['pass', 'y: pass', 'other: info']);
  const quiet = { a: { ...TWICE, tensor: 'y', quiet: true }, b: { ...wrong, quiet: true } };
  const hidden = await run(expecting({ y: TWICE, ...quiet }), DOUBLE);
  expect([hidden.verdict, ...verdicts(hidden)]).toEqual(['fail', 'y: pass', 'b: fail introduced']);
});

describe('arms', () => {
  const files = { 'k.wgsl': elementwise('y[i] = BODY;') };
  const arms = (second) =>
    expecting(
      { y: { ref: { arm: 'product' }, exact: true } },
      { arms: { product: { defines: { BODY: '2 * x[i]' } }, sum: { defines: { BODY: second } } } },
    );

  test('are compared bit for bit, with the first deviation in hex', async () => {
    expect((await run(arms('x[i] + x[i]'), files)).rows).toMatchObject([
      { arm: 'sum', verdict: 'pass' },
    ]);
    const { firstFailure } = await run(arms('x[i] + x[i] + f32(i == 1)'), files);
    expect(firstFailure.reason).toMatch(/0x40a00000.*0x40800000/i);
  });

  test('that collapse into one are vacuous', async () => {
    expect(verdicts(await run(arms('2 * x[i]'), files))).toEqual(['y: vacuous']);
  });
});

describe('rivals and refusals', () => {
  const edit = (text) => ({ edit: [{ file: 'k.wgsl', replace: '2 * x[i]', with: text }] });

  test('a rival that goes unnoticed fails the case', async () => {
    const rivals = { tripled: edit('3 * x[i]'), absolute: edit('2 * abs(x[i])') };
    const result = await run(doubling({ rivals }), DOUBLE);
    expect(verdicts(result)).toEqual(['y: pass', 'tripled: pass', 'absolute: vacuous']);
    expect(result.verdict).toBe('fail');
    expect(result.firstFailure.reason).toMatch(/This fixture cannot see that/);
  });

  test('a rival must be caught by the row that it names', async () => {
    const rivals = { tripled: { ...edit('3 * x[i]'), caughtBy: 'positive' } };
    const result = await run(
      expecting({ y: TWICE, positive: { holds: 'y > 0' } }, { rivals }),
      DOUBLE,
    );
    expect(result.verdict).toBe('fail');
  });

  test('a rival does not move the reference', async () => {
    const rivals = { 'other input': { tensors: { x: { shape: ['N'], fill: 3 } } } };
    expect((await run(expecting({ y: TWICE }, { rivals }), DOUBLE)).verdict).toBe('pass');
  });

  test.each([
    ['does not compile', edit('2 * z')],
    ['edits no file', { edit: [{ file: 'absent.wgsl', replace: 'x', with: '' }] }],
  ])('a rival that %s is an error, and no catch', async (_, rival) => {
    expect((await run(doubling({ rivals: { rival } }), DOUBLE)).verdict).toBe('error');
  });

  test.each([
    ['is gone', 'absent', 0],
    ['occurs twice', '[i]', 2],
  ])(
    'an edit whose text %s fails the case, and leaves the other rows',
    async (_, replace, times) => {
      const stale = { edit: [{ file: 'k.wgsl', replace, with: '' }] };
      const spec = doubling({
        rivals: { stale, tripled: edit('3 * x[i]') },
        refusals: { stale: { ...stale, says: 'expected' } },
      });
      const unapplied = (kind) => ({
        verdict: 'vacuous',
        reason: expect.stringMatching(
          `^This ${kind} cannot be applied.* once in k.wgsl, found it ${times} times`,
        ),
        challenge: { kind, stale: true },
      });
      expect(await run(spec, DOUBLE)).toMatchObject({
        verdict: 'fail',
        firstFailure: { stage: 'rival', tensor: 'stale' },
        rows: [
          { tensor: 'y', verdict: 'pass' },
          unapplied('rival'),
          { tensor: 'tripled', verdict: 'pass' },
          unapplied('refusal'),
        ],
      });
    },
  );

  test('a refusal passes only where it is refused in the words given', async () => {
    const require = [{ that: 'N % 4 == 0', else: 'N = {N} is no multiple of 4' }];
    const refusals = {
      ragged: { params: { N: 7 }, says: 'N = 7 is no multiple' },
      fine: { params: { N: 8 }, says: 'no multiple' },
      negative: { params: { N: -4 }, says: 'no multiple' },
    };
    const result = await run(doubling({ require, refusals }), DOUBLE);
    expect(verdicts(result)).toEqual(['y: pass', 'ragged: pass', 'fine: fail', 'negative: fail']);
  });

  test('views that overlap where one is written are refused', async () => {
    const tensors = {
      scratch: { shape: [150], fill: 1 },
      x: { view: 'scratch', shape: ['N'] },
      y: { view: 'scratch', offset: 50 },
    };
    const { verdict, findings } = await run(doubling({ tensors }), DOUBLE);
    expect([verdict, findings[0].message]).toEqual(['error', expect.stringMatching(/overlaps/)]);
  });
});
