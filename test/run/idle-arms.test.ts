import { describe, expect, test } from 'vitest';
import { doubling, elementwise, run, verdicts } from './cases';

const messages = ({ findings }) => findings.map(({ message }) => message).join('\n');
const branching = (directive) => ({
  'k.wgsl': elementwise(`\n${directive}\ny[i] = x[i] + x[i];\n#else\ny[i] = 2 * x[i];\n#endif`),
});
const handed = { defines: { FAST: 'FAST' } };

describe('arms that change nothing', () => {
  test.each([
    [{ each: { FAST: [0, 1] } }, '#if FAST', {}, 'each.FAST: its values change nothing'],
    [{ each: { FAST: [0, 1] } }, '#if FAST', { N: 8 }, 'each.FAST: its values change nothing'],
    [{ each: { FAST: [0, 1] } }, '#if FAST', { FAST: 1 }, 'another value would change nothing'],
    [{ each: { FAST: [0, 1] }, stage: handed }, '#ifdef FAST', {}, 'FAST = 1 runs and checks just'],
    [{ each: { FAST: [0, 1, 2] }, stage: handed }, '#if FAST == 1', {}, 'just what FAST = 0 does'],
    [{ arms: { a: {}, b: { defines: { FATS: 1 } } } }, '#if FAST', {}, 'arms.b.defines.FATS'],
    [{ arms: { a: {}, b: { defines: { FAST: 1, TIEL: 8 } } } }, '#if FAST', {}, '"TIEL" changes'],
    [{ arms: { a: {}, b: { defines: { FAST: 0 } } } }, '#if FAST', {}, 'just what "a" does'],
  ])('%j over %s with %j does not pass', async (more, directive, params, words) => {
    const result = await run(doubling(more), branching(directive), { variant: { params } });
    // Twins can run, and so are vacuous.
    expect(result.verdict).toBe(/just/.test(words) ? 'fail' : 'error');
    expect(messages(result)).toContain(words);
  });

  test('are a note where a request is the reason', async () => {
    const spec = doubling({ each: { M: [0, 1] }, stage: { defines: { FAST: 'M && N > 64' } } });
    expect(await run(spec, branching('#if FAST'))).toMatchObject({ verdict: 'pass', findings: [] });
    const small = await run(spec, branching('#if FAST'), { variant: { params: { N: 8 } } });
    expect(small.verdict).toBe('pass');
    expect(messages(small)).toBe('In this run, M = 1 runs and checks just what M = 0 does.');
  });

  test('a value need matter in only one combination', async () => {
    const spec = doubling({
      each: { A: [0, 1], B: [0, 1] },
      stage: { defines: { FAST: 'A * B' } },
    });
    expect(await run(spec, branching('#if FAST'))).toMatchObject({ verdict: 'pass', findings: [] });
  });
});

describe('an arm that is held to another', () => {
  const declarations = `
    override UNUSED: u32 = 1;
    override ELSEWHERE: f32 = 1;
    override TENTH: f32 = 0.1;
    override BASE: u32 = 1;
    override DERIVED: u32 = 2 * BASE;
    override GROUP: u32 = 64;
    override ON = true;
    fn uncalled() -> f32 { return ELSEWHERE; }
    fn zero() -> f32 { return select(1, TENTH * f32(DERIVED), ON) * 0; }`;
  const kernel = elementwise('y[i] = 2 * x[i] + zero();').replace('size(64)', 'size(GROUP)');
  const files = { 'k.wgsl': declarations + kernel };

  test.each([
    [{ UNUSED: 2 }, 'vacuous'],
    [{ ELSEWHERE: 2 }, 'vacuous'],
    [{ TENTH: 0.1, GROUP: 64, ON: true }, 'vacuous'],
    [{ DERIVED: 2 }, 'vacuous'],
    [{ TENTH: 0.2 }, 'pass'],
    [{ BASE: 2 }, 'pass'],
    [{ GROUP: 128 }, 'pass'],
  ])('with the overrides %j is %s, in later stages too', async (overrides, verdict) => {
    const spec = doubling({
      arms: { a: {}, b: { overrides } },
      tensors: { z: { shape: ['N'] } },
      stage: { expect: { y: { ref: { arm: 'a' } } } },
    });
    const [first] = spec.stages;
    const expectation = { z: { ref: { arm: 'a' } } };
    spec.stages.push({ ...first, name: 'again', bind: { x: 'y', y: 'z' }, expect: expectation });
    expect(verdicts(await run(spec, files))).toEqual([`y: ${verdict}`, `z: ${verdict}`]);
  });
});
