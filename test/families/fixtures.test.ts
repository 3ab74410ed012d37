import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shippedCases } from '../../src/main/engine/run/shipped';
import { ADAPTERS, runPath, shipped } from '../run/cases';

const CASES = shippedCases().map(({ path }) => [relative(shipped('fixtures'), path), path]);

const troubles = ({ verdict, rows, findings }) =>
  verdict === 'pass' ? [] : [verdict, ...rows.flatMap(({ reason }) => reason ?? []), ...findings];

test('five families are shipped', () => {
  const families = new Set(shippedCases().map(({ family }) => family));
  expect([...families]).toEqual(['controllers', 'fp8', 'moe', 'nvfp4', 'ple']);
});

describe.each(ADAPTERS)('on %s', (name) => {
  test.each(CASES)('%s passes', async (_, path) => {
    expect(troubles(await runPath(path, { adapter: { name }, timeoutSeconds: 100 }))).toEqual([]);
  });
});

test.each([4, 16])('sums over a team of lanes are right at subgroup size %i', async (size) => {
  const adapter = { name: 'lavapipe', subgroupSize: size };
  for (const name of ['fp8/upstream', 'nvfp4/decode']) {
    const result = await runPath(shipped(`fixtures/${name}.case.yaml`), { adapter });
    expect(troubles(result)).toEqual([]);
    expect(result.adapter.subgroupSizes).toEqual([size, size]);
  }
});

describe('the card sum', () => {
  const path = shipped('fixtures/moe/card-sum.case.yaml');

  test.each([
    ['lavapipe', 'fused multiply-add'],
    ['swiftshader', 'separate multiply and add'],
  ])('says once how %s rounds', async (name, rounding) => {
    const variant = { params: { ORIGINAL: true, SLOTS: 9 } };
    const result = await runPath(path, { adapter: { name }, variant });
    expect(troubles(result)).toEqual([]);
    expect(result.findings.map(({ message }) => message)).toEqual([
      `It matches the reference "${rounding}".`,
    ]);
  });

  test('moves 393 of its 768 values when it sums in descending order', async () => {
    const variant = { params: { ORIGINAL: true, SLOTS: 9 } };
    const { rows } = await runPath(path, { adapter: { name: 'lavapipe' }, variant });
    const rival = rows.find(({ tensor }) => tensor === 'order-desc');
    expect(rival).toMatchObject({ count: 768, mismatches: 393 });
  });

  test.each([5, 7, 11])('refuses %i slots by name, and launches nothing', async (SLOTS) => {
    const { verdict, rows, findings, adapter } = await runPath(path, {
      variant: { params: { SLOTS } },
    });
    expect({ verdict, rows, adapter }).toEqual({ verdict: 'error', rows: [], adapter: undefined });
    expect(findings[0].message).toContain(`not ${SLOTS}`);
  });
});
