import { describe, expect, test } from 'vitest';
import { DOUBLE, doubling, elementwise, run, verdicts } from './cases';

const TWICE = { ref: { formula: '2 * x' } };
const expecting = (rows, extra) => doubling({ stage: { expect: rows }, ...extra });
const messages = ({ findings }) => findings.map(({ message }) => message).join('\n');

async function errorOf(spec, files = DOUBLE, request = {}) {
  const result = await run(spec, files, request);
  expect(result.verdict).toBe('error');
  return messages(result);
}

function withStage(stage, extra) {
  const spec = doubling(extra);
  spec.stages.push({ name: 'late', ...stage });
  return spec;
}

describe('a chain of comparisons', () => {
  test.each([
    [expecting({ y: { holds: '0 <= y <= 1' } }), '0 <= y && y <= 1'],
    [
      expecting({ y: { holds: 'x > 0 && !(1 < max(x, y) < 2)' } }),
      '1 < max(x, y) && max(x, y) < 2',
    ],
    [doubling({ stage: { when: '1 < N << 1 < 9' } }), '1 < N << 1 && N << 1 < 9'],
    [doubling({ require: [{ that: 'N == N == 1', else: 'no' }] }), 'N == N && N == 1'],
    [doubling({ stage: { defines: { SMALL: '0 < N < 9' } } }), '0 < N && N < 9'],
  ])('is an error that shows the right form: %#', async (spec, form) => {
    expect(await errorOf(spec)).toContain(`write ${form}.`);
  });

  test('is not seen in WGSL', async () => {
    const spec = doubling({ stage: { defines: { TWO: 'vec2<f32>(2).x' } } });
    const result = await run(spec, { 'k.wgsl': elementwise('y[i] = TWO * x[i];') });
    expect(result.verdict).toBe('pass');
  });
});

describe('holds', () => {
  test.each(['abs(y - 3 * x)', 'y', 'y - x && y > 0', 'N > 0 ? y : y > 0'])(
    'refuses the number %s',
    async (holds) => {
      expect(await errorOf(expecting({ y: { holds } }))).toContain('a number for a condition');
    },
  );

  test.each(['(y > 9) == (x > 4.5)', 'N && y > 0', 'x > 9 ? y > 18 : true', '(y > 0) & (x > 0)'])(
    'takes the condition %s',
    async (holds) => {
      expect(verdicts(await run(expecting({ y: { holds } }), DOUBLE))).toEqual(['y: pass']);
    },
  );
});

test.each([
  { tensors: { x: 'odd.npy' } },
  { tensors: { x: 'odd' } },
  { tensors: { x: { shape: ['N'], module: 'odd.ts' } } },
  { stages: { double: { shader: 'odd.wgsl' } } },
  { edit: [{ file: 'odd.wgsl', replace: 'a', with: 'b' }] },
  { params: { odd: 1 } },
])('what is missing upholds no refusal: %j', async (change) => {
  const spec = doubling({ refusals: { uneven: { ...change, says: 'odd' } } });
  expect(await errorOf(spec)).toContain('odd');
});

describe('a dispatch that does not run', () => {
  const guard = { guard: true };
  const indirect = (size, stage) =>
    doubling({
      tensors: { size: { dtype: 'u32', ...size } },
      stage: { workgroups: undefined, indirect: 'size', expect: { guard }, ...stage },
    });

  test('is an error where the case gives counts over the limit', async () => {
    expect(await errorOf(indirect({ values: [1, 2 ** 31, 1] }))).toContain('[1, 2147483648, 1]');
  });

  test('is an error where a kernel gives them', async () => {
    const plan = { shader: 'plan.wgsl', workgroups: [1], bind: { y: 'size' } };
    const spec = indirect({ shape: [3] }, { expect: { y: { untouched: true } } });
    spec.stages.unshift({ name: 'plan', ...plan });
    const kernel = elementwise('y[i] = select(1u, 1u << 31, i == 2);', { inputs: [], type: 'u32' });
    expect(await errorOf(spec, { ...DOUBLE, 'plan.wgsl': kernel })).toContain('[1, 1, 2147483648]');
  });

  test.each([
    [{}, 'vacuous'],
    [{ x: { untouched: true } }, 'vacuous'],
    [{ y: { untouched: true, slice: ['90:'] } }, 'vacuous'],
    [{ y: { untouched: true } }, 'pass'],
  ])('leaves a guard beside %j %s', async (rows, verdict) => {
    const spec = indirect({ values: [2, 0, 1] }, { expect: { guard, ...rows } });
    expect((await run(spec, DOUBLE)).rows[0].verdict).toBe(verdict);
  });
});

describe('what never applies', () => {
  const each = { KIND: ['odd', 'even'] };
  const arms = { few: {}, many: {} };

  test.each([
    withStage({ when: 'step == 2' }, { steps: 2 }),
    withStage({ when: "KIND == 'evn'" }, { each }),
    withStage({ when: false }),
    withStage({ arms: [] }, { arms }),
    withStage({ expect: { y: { ...TWICE, when: 'step > 0' } } }),
    withStage({ expect: { y: { ...TWICE, arms: [] } } }, { arms }),
    withStage({ arms: ['few'], expect: { y: { ...TWICE, arms: ['many'] } } }, { arms }),
  ])('is an error where that is certain: %#', async (spec) => {
    expect(await errorOf(spec)).toContain('never applies');
  });

  test.each([
    [withStage({ when: 'N < 9' }), {}],
    [withStage({ when: 'step == 1' }, { steps: 'N / 50' }), { N: 50 }],
    [withStage({ when: "KIND == 'even'" }, { each }), { KIND: 'odd' }],
    [withStage({ when: 'M == 7' }, { each: { M: ['N', '2 * N'] } }), {}],
    [withStage({ when: 'step == 1', skipped: 'it needs two steps' }), {}],
    [withStage({ expect: { y: { ...TWICE, when: 'x.size < 9' } } }), {}],
    [withStage({ expect: { y: { ...TWICE, when: 'step == 1', skipped: 'one step' } } }), {}],
  ])('is a note where it may be meant: %#', async (spec, params) => {
    expect(await run(spec, DOUBLE, { variant: { params } })).toMatchObject({
      verdict: 'pass',
      findings: [{ kind: 'note', stage: 'late', message: expect.stringContaining('is skipped') }],
    });
  });

  describe.each([
    ['rival', { edit: [{ file: 'k.wgsl', replace: '2 *', with: '3 *' }] }],
    ['refusal', { params: { N: -1 }, says: '-1' }],
  ])('a %s', (kind, change) => {
    const challenged = (keys, extra) =>
      doubling({ [`${kind}s`]: { bad: { ...change, ...keys } }, ...extra });

    test.each([
      challenged({ when: false }),
      challenged({ when: "KIND == 'evn'" }, { each }),
      challenged({ when: 'step == 2' }, { steps: 2 }),
    ])('is an error where that is certain: %#', async (spec) => {
      expect(await errorOf(spec)).toContain(`${kind}s.bad.when: the ${kind} never applies`);
    });

    const even = { when: "KIND == 'even'" };
    test.each([
      [challenged({ when: 'N < 9' }), {}, 'with these params'],
      [challenged(even, { each }), { KIND: 'odd' }, 'with these params'],
      [challenged(even, { each, stage: { when: "KIND == 'odd' || N < 9" } }), {}, 'with these'],
      [challenged({ when: false, skipped: '{N} is too few' }), {}, '100 is too few'],
    ])('is a note where it may be meant: %#', async (spec, params, reason) => {
      const result = await run(spec, DOUBLE, { variant: { params } });
      expect(result.verdict).toBe('pass');
      expect(messages(result)).toContain(`The ${kind} "bad" is skipped: ${reason}`);
    });

    test('runs without a note where one combination suits it', async () => {
      const result = await run(challenged({ ...even, skipped: 'unused' }, { each }), DOUBLE);
      expect(result).toMatchObject({ verdict: 'pass', findings: [] });
      expect(result.rows.at(-1).stage).toBe(kind);
    });
  });

  test('a combination in which no stage runs is a note', async () => {
    const spec = doubling({ each: { A: [1, 2], B: [1, 2] }, stage: { when: 'A <= B' } });
    expect(await run(spec, DOUBLE)).toMatchObject({
      verdict: 'pass',
      findings: [{ kind: 'note', message: 'No stage runs in the arm "A=2 B=1".' }],
    });
    expect((await run(spec, DOUBLE, { variant: { params: { A: 2, B: 1 } } })).verdict).toBe('fail');
  });

  test('a row that stages share need apply in only one of them', async () => {
    const rows = { y: TWICE, first: { ...TWICE, tensor: 'y', when: 'step == 0' } };
    const spec = expecting(rows, { steps: 2 });
    spec.stages.push({ ...spec.stages[0], name: 'late', when: 'step == 1', set: { y: {} } });
    expect(await run(spec, DOUBLE)).toMatchObject({ verdict: 'pass', findings: [] });
  });

  test('an arm that no row lists is an error, and one whose rows are skipped a note', async () => {
    const unlisted = expecting({ y: { ...TWICE, arms: ['few'] } }, { arms });
    expect(await errorOf(unlisted)).toContain('arms.many: no row applies');
    const skipped = expecting({ y: { ...TWICE, when: "KIND == 'odd'" } }, { each });
    expect(messages(await run(skipped, DOUBLE))).toBe('No row checks the arm "even".');
  });
});

describe('a reference that is the tensor itself', () => {
  const tensors = { whole: { view: 'y' }, half: { view: 'y', offset: 50, shape: [50] } };
  const rowOf = async (y) =>
    (await run(withStage({ expect: { y } }, { tensors }), DOUBLE)).rows[1].verdict;

  test.each([
    [{ ref: 'whole' }, 'vacuous'],
    [{ ref: { formula: 'y' } }, 'vacuous'],
    [{ ref: { from: 'y', cast: 'f64' } }, 'vacuous'],
    [{ slice: [':9'], ref: { from: 'whole', slice: [':9'] } }, 'vacuous'],
    [{ slice: [':50'], ref: 'half' }, 'fail'],
    [{ ref: { formula: 'abs(y)' } }, 'pass'],
  ])('%j is %s', async (row, verdict) => {
    expect(await rowOf(row)).toBe(verdict);
  });

  const MODULES = {
    'own.ts': `export const copy = ({ y }) => y.data;
      export const sorted = ({ y }) => y.data.toSorted();
      export const strict = ({ y }) => { if (y.data[0] < 0) throw new Error('negative'); return y.data; };`,
    'keep.wgsl': elementwise('y[i] = y[i] + 0 * x[i];'),
    'fold.wgsl': elementwise('y[i] = abs(y[i]) + 0 * x[i];'),
  };
  const lateRow = async (stage, extra = {}) => {
    const spec = withStage(stage, { tensors: { ...tensors, a: { shape: ['N'] }, ...extra } });
    return (await run(spec, { ...DOUBLE, ...MODULES })).rows.at(-1);
  };
  const FOLLOWS = { verdict: 'vacuous', reason: expect.stringContaining('made from the output') };

  test.each([
    { ref: { formula: 'y + 0' } },
    { ref: { formula: 'y * 1' }, exact: true },
    { ref: { formula: 'whole + x - x' } },
    { ref: { formula: 'y + 1e-9 * (2 * x - y)' } },
    { ref: { from: 'y', cast: 'f16' } },
    { ref: { from: 'y', cast: 'bf16' } },
    { slice: ['50:'], ref: { formula: '-(-half)' } },
    { ref: { concat: [{ from: 'y', slice: [':50'] }, 'half'] } },
    { ref: { formula: 'i == 0 ? 2 : y' }, ignore: [[0]] },
    { ref: { module: 'own.ts#copy', inputs: ['y'] } },
    { ref: { shader: 'keep.wgsl', workgroups: [2] } },
    { oneOf: { own: { formula: 'y + 0' }, other: { formula: 'x' } } },
    { tensor: 'x', ref: { formula: 'x + 0' } },
  ])('%j passes any output, and is vacuous', async (y) => {
    expect(await lateRow({ expect: { y } })).toMatchObject(FOLLOWS);
  });

  test.each([{ y: { ref: { formula: 'a / 2' } } }, { a: { ref: { formula: 'y + y' } } }])(
    '%j is vacuous through a tensor that is set',
    async (rows) => {
      const stage = { set: { a: { formula: 'y / 4 * 8' } }, expect: rows };
      expect(await lateRow(stage)).toMatchObject(FOLLOWS);
    },
  );

  test.each(['u32', 'i16', 'u8'])('so is a view of the type %s', async (dtype) => {
    const stage = { expect: { bits: { ref: { formula: 'bits + 0' } } } };
    expect(await lateRow(stage, { bits: { view: 'y', dtype } })).toMatchObject(FOLLOWS);
  });

  test.each([
    { ref: { formula: 'min(y, 1e30)' } },
    { ref: { formula: 'max(y, -1e30)' } },
    { ref: { formula: 'round(y)' } },
    { ref: { formula: 'y == 0 ? 1 : y' } },
    { ref: { formula: '(y + 2 * x) / 2' } },
    { slice: [3], ref: { from: 'y', slice: [3], cast: 'f16' }, atol: 0, rtol: 0 },
    { ref: { module: 'own.ts#sorted', inputs: ['y'] } },
    { ref: { module: 'own.ts#strict', inputs: ['y'] } },
    { ref: { shader: 'fold.wgsl', workgroups: [2] } },
    { slice: [':50'], ref: { formula: 'half - 100' } },
  ])('%j can fail, and passes', async (y) => {
    expect((await lateRow({ expect: { y } })).verdict).toBe('pass');
  });

  test('a symmetry can fail, and passes', async () => {
    const stage = { expect: { square: { ref: { from: 'square', permute: [1, 0] } } } };
    const extra = {
      x: { shape: ['N'], formula: '1 + floor(i / 10) * (i % 10)' },
      square: { view: 'y', shape: [10, 10] },
    };
    expect((await lateRow(stage, extra)).verdict).toBe('pass');
  });

  test('so does a kernel in place, against the contents before it', async () => {
    const stage = {
      shader: 'k2.wgsl',
      workgroups: [2],
      expect: { y: { ref: { formula: 'y + x' } } },
    };
    const files = { ...DOUBLE, 'k2.wgsl': elementwise('y[i] += x[i];') };
    expect(verdicts(await run(withStage(stage), files))).toEqual(['y: pass', 'y: pass']);
  });

  test.each([
    ['// Twice.\n y[i] = 2*x[i] /* exact */;', 'vacuous'],
    ['y[i] = x[i] * 2;', 'pass'],
  ])('the kernel %j is %s', async (body, verdict) => {
    const spec = expecting({ y: { ref: { shader: 'other.wgsl' } } });
    const result = await run(spec, { ...DOUBLE, 'other.wgsl': elementwise(body) });
    expect(result.rows[0].verdict).toBe(verdict);
  });
});
