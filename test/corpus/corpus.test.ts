import { expect, test } from 'vitest';
import { algorithms, faultsOf, score } from './corpus.mjs';

test('the corpus holds at least 40 faults in 10 algorithms', async () => {
  const faults = await Promise.all(algorithms().map(faultsOf));
  expect(faults.length).toBeGreaterThanOrEqual(10);
  expect(faults.flat().length).toBeGreaterThanOrEqual(40);
});

test.each(algorithms())('%s: each fault is named, and no twin is accused', async (algorithm) => {
  const { faults, twins } = await score(algorithm);
  expect(faults.filter(({ rank, mayHide }) => rank === 0 && !mayHide)).toEqual([]);
  expect(twins.filter(({ isClean }) => !isClean)).toEqual([]);
  expect(twins.length).toBeGreaterThan(0);
});
