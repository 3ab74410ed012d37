import { expect, test } from 'vitest';
import { proposalApi } from '../../src/main/engine/mutate/proposals';
import { context, doubling, elementwise, kernelscope, run, writeCase } from '../run/cases';

const propose = (spec, files) =>
  proposalApi(context).proposeLimits({ case: writeCase(spec, files) });

/** Every value is `error` too large, and the rival's are 1% too large. */
const offBy = (error) => ({ 'k.wgsl': elementwise(`y[i] = x[i] * ${2 * (1 + error)};`) });
const withRival = (error, limits = {}) =>
  doubling({
    stage: { expect: { y: { ref: { formula: '2 * (i + 1)' }, ...limits } } },
    rivals: {
      high: { edit: [{ file: 'k.wgsl', replace: String(2 * (1 + error)), with: '2.02' }] },
    },
  });

test('the proposal lies between the kernel and its nearest rival, and separates them', async () => {
  const { rows, verdict } = await propose(withRival(1e-3), offBy(1e-3));
  const [{ observed, nearest, margin, proposed, remark }] = rows;
  expect(verdict).toBe('pass');
  expect(observed).toBeCloseTo(1e-3, 5);
  expect(nearest).toMatchObject({ name: 'rival "high"', error: expect.closeTo(1e-2, 5) });
  expect(margin).toBeCloseTo(10, 1);
  expect(proposed).toBe(3.2e-3);
  expect(remark).toContain('misses the default');
  expect((await run(withRival(1e-3, { relL1: proposed }), offBy(1e-3))).verdict).toBe('pass');
});

test('the observed error is the least limit that passes, even where one value decides', async () => {
  const files = { 'k.wgsl': elementwise('y[i] = 2 * x[i] + f32(i == 3u);') };
  const [{ observed }] = (await propose(doubling(), files)).rows;
  const at = async (relL1) =>
    (
      await run(
        doubling({ stage: { expect: { y: { ref: { formula: '2 * (i + 1)' }, relL1 } } } }),
        files,
      )
    ).verdict;
  expect([await at(observed * 1.01), await at(observed * 0.99)]).toEqual(['pass', 'fail']);
});

test('a right kernel gets nothing looser than the default, and a near mutant tightens it', () => {
  const spec = doubling({ stage: { expect: { y: { ref: { formula: '2 * (i + 1) + 5e-4' } } } } });
  const path = writeCase(spec, { 'k.wgsl': elementwise('y[i] = 2 * x[i] + 5e-4;') });
  const [row] = kernelscope(['limits', path, '--json']).json.rows;
  expect(row.nearest).toMatchObject({ line: 8, error: expect.closeTo(5e-4 / 101, 6) });
  expect(row.proposed).toBeLessThan(row.nearest.error);
  expect(row.proposed).toBeGreaterThan(row.observed);
});

test('a wrong kernel is offered no limit', () => {
  const { status, stdout } = kernelscope(['limits', writeCase(doubling(), offBy(0.5))]);
  expect(status).toBe(1);
  expect(stdout).toContain('Fix the kernel, not the limit.');
});
