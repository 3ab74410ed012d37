import { describe, expect, test } from 'vitest';
import { ADAPTERS, DOUBLE, doubling, elementwise, run, verdicts } from './cases';

describe.each(ADAPTERS)('on %s', (name) => {
  const judge = (body, spec = doubling(), options) =>
    run(spec, { 'k.wgsl': elementwise(body, options) }, { adapter: { name } });

  test('a right kernel passes, and the report names the adapter', async () => {
    const result = await judge('y[i] = 2 * x[i];');
    expect(result).toMatchObject({ verdict: 'pass', firstFailure: null, findings: [] });
    expect(result.rows).toMatchObject([{ count: 100, mismatches: 0, unwritten: 0, relL1: 0 }]);
    expect(result.adapter.name).toMatch(name === 'lavapipe' ? /llvmpipe/ : /swiftshader/i);
  });

  test('a dispatch that stops short leaves its tail unwritten', async () => {
    const result = await judge('y[i] = 2 * x[i];', doubling({ stage: { workgroups: [1] } }));
    expect(result.firstFailure).toMatchObject({ verdict: 'fail', unwritten: 36 });
  });

  test('an empty dispatch, of which Dawn prints a warning, writes nothing', async () => {
    const result = await judge('y[i] = 2 * x[i];', doubling({ stage: { workgroups: [0] } }));
    expect(result.firstFailure).toMatchObject({ verdict: 'fail', unwritten: 100 });
  });

  test.each([
    ['f32', 'for (var k = 0u; k < 2 * u32(x[0]); k++) { var s: f32; s += x[i]; y[i] = s; }'],
    [
      'an array',
      'var k = 0u; loop { var s: array<vec2<f32>, 2>; s[k].x = x[i]; y[i] = s[0].x + s[1].x; k++; if (k > u32(x[0])) { break; } }',
    ],
  ])(
    'a sum of %s that is declared inside its loop starts again in every round',
    async (_, body) => {
      expect((await judge(body)).firstFailure).toMatchObject({ relL1: 0.5 });
    },
  );

  test('an unwritten element fails though its reference is zero', async () => {
    const relu = doubling({ stage: { expect: { y: { ref: { formula: 'max(x - 50, 0)' } } } } });
    const result = await judge('if (x[i] > 50) { y[i] = x[i] - 50; }', relu);
    expect(result.firstFailure).toMatchObject({ verdict: 'fail', unwritten: 50 });
  });

  test.each([
    ['adding to it', 'y[i] += 2 * x[i];'],
    ['scaling it by a zero', 'y[i] = 2 * x[i] + (x[0] - 1) * y[i];'],
  ])('an output that is read fails: %s', async (_, body) => {
    const { firstFailure } = await judge(body);
    expect(firstFailure).toMatchObject({ verdict: 'fail', unwritten: 0, mismatches: 100 });
  });

  test.each([
    ['u32', 'y[i] = max(y[i], 2 * x[i]);'],
    ['u32', 'y[i] = min(y[i], 2 * x[i]);'],
    ['u32', 'y[i] |= 2 * x[i];'],
    ['i32', 'y[i] = max(y[i], 2 * x[i]);'],
    ['i32', 'y[i] = min(y[i], 2 * x[i]);'],
    ['i32', 'y[i] += 2 * x[i];'],
  ])('an %s output that is read fails: %s', async (dtype, body) => {
    const tensors = { x: { dtype, shape: ['N'], formula: 'i + 1' }, y: { dtype, shape: ['N'] } };
    const spec = doubling({ tensors });
    expect((await judge(body, spec, { type: dtype })).verdict).toBe('fail');
    expect((await judge('y[i] = 2 * x[i];', spec, { type: dtype })).verdict).toBe('pass');
  });

  test('a tensor with contents gets them back before each run', async () => {
    const spec = doubling({ tensors: { y: { shape: ['N'], formula: 'i + 1' } } });
    for (const fresh of [false, true, true]) {
      const files = { 'k.wgsl': elementwise('y[i] += x[i];') };
      expect((await run(spec, files, { adapter: { name }, fresh })).verdict).toBe('pass');
    }
  });

  test('one NaN fails, is counted, and makes the figures NaN', async () => {
    const result = await judge(
      'y[i] = select(2 * x[i], bitcast<f32>(0x7fc00000u + u32(x[i])), i == 7);',
    );
    expect(result.firstFailure).toMatchObject({ nonFinite: { got: 1, ref: 0 }, relL1: 'NaN' });
  });

  test('padding can be ignored, but no more than is named', async () => {
    const ignoring = (from) =>
      doubling({ stage: { expect: { y: { ref: { formula: '2 * x' }, ignore: [[from]] } } } });
    const body = 'if (i < 90) { y[i] = 2 * x[i]; }';
    expect((await judge(body, ignoring('90:'))).verdict).toBe('pass');
    expect((await judge(body, ignoring('91:'))).firstFailure.unwritten).toBe(1);
  });

  test('a kernel and a reference kernel that skip the same tail fail', async () => {
    const spec = doubling({
      stage: { workgroups: [1], expect: { y: { ref: { shader: 'sum.wgsl' } } } },
    });
    const files = { ...DOUBLE, 'sum.wgsl': elementwise('y[i] = x[i] + x[i];') };
    const { firstFailure } = await run(spec, files, { adapter: { name } });
    expect(firstFailure).toMatchObject({ verdict: 'fail', unwritten: 36 });
  });

  test('a reference kernel that skips its tail cannot vouch for a kernel', async () => {
    const spec = doubling({
      stage: { expect: { y: { ref: { shader: 'sum.wgsl', workgroups: [1] } } } },
    });
    const files = {
      'k.wgsl': elementwise('y[i] = select(0, 2 * x[i], i < 64);'),
      'sum.wgsl': elementwise('y[i] = x[i] + x[i];'),
    };
    expect(verdicts(await run(spec, files, { adapter: { name } }))).toEqual(['y: fail introduced']);
  });
});

describe('a check that cannot fail', () => {
  const expecting = (y, extra) => doubling({ stage: { expect: { y } }, ...extra });

  test.each([
    ['an all-zero reference', expecting({ ref: { fill: 0 } }), 'y[i] = 0 * x[i];'],
    ['limits that zeros would meet', expecting({ ref: { formula: '2 * x' }, atol: 200 })],
    ['the kernel as its own reference', expecting({ ref: { shader: 'k.wgsl' } })],
    ['a copy of the kernel as its reference', expecting({ ref: { shader: 'copy.wgsl' } })],
    ['a region that is all ignored', expecting({ ref: { formula: '2 * x' }, ignore: [[':']] })],
    ['an empty slice', expecting({ slice: ['5:5'], ref: { shape: [0], fill: 1 } })],
    ['a condition on no tensor', expecting({ holds: 'N > 0' })],
    ['an input', doubling({ stage: { expect: { x: { ref: { formula: 'i + 1' } } } } })],
    [
      'an output that starts as its reference',
      expecting({ ref: 'want' }, { tensors: { want: { formula: '2 * x' }, y: 'want' } }),
    ],
  ])('is vacuous: %s', async (_, spec, body = 'y[i] = 2 * x[i];') => {
    const kernel = elementwise(body);
    const result = await run(spec, { 'k.wgsl': kernel, 'copy.wgsl': kernel });
    expect(result.rows.map(({ verdict }) => verdict)).toEqual(['vacuous']);
    expect(result.verdict).toBe('fail');
    expect(result.findings).toMatchObject([{ kind: 'vacuous', line: expect.any(Number) }]);
  });

  test.each([
    ['no expectation', doubling({ stage: { expect: {} } })],
    ['only rows that inform', expecting({ ref: { formula: '2 * x' }, info: true })],
    ['no stage', { stages: [] }],
  ])('fails its case: %s', async (_, spec) => {
    expect(await run(spec, DOUBLE)).toMatchObject({
      verdict: 'fail',
      findings: [{ kind: 'vacuous' }],
    });
  });

  test.each([
    ['expectations that do not apply', expecting({ ref: { formula: '2 * x' }, when: 'N < 0' })],
    ['stages that do not run', doubling({ stage: { when: 'N < 0' } })],
  ])('fails its case, and names what it skipped: only %s', async (_, spec) => {
    expect(await run(spec, DOUBLE)).toMatchObject({
      verdict: 'fail',
      findings: [{ kind: 'note' }, { kind: 'vacuous' }],
    });
  });

  test('zeros pass where they are expected, and other values then fail', async () => {
    const spec = expecting({ ref: { fill: 0 }, zeros: 'expected' });
    expect((await run(spec, { 'k.wgsl': elementwise('y[i] = 0 * x[i];') })).verdict).toBe('pass');
    expect((await run(spec, DOUBLE)).verdict).toBe('fail');
  });

  test('another kernel that gives equal bytes is a real reference', async () => {
    const files = { ...DOUBLE, 'sum.wgsl': elementwise('y[i] = x[i] + x[i];') };
    const result = await run(expecting({ ref: { shader: 'sum.wgsl' }, exact: true }), files);
    expect(result.verdict).toBe('pass');
  });
});
