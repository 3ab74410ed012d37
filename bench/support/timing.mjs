// Rows of the tables that the window's benchmarks print.

/** Chromium reports no task that is shorter. */
const LONG_TASK_MS = 50;

export function summary(what, times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return {
    what,
    'median ms': sorted[sorted.length >> 1],
    'min ms': sorted[0],
    'max ms': sorted.at(-1),
  };
}

export async function longestFreeze(app, what, work) {
  await app.page.evaluate(() => {
    window.freezes = [];
    window.observer ??= new PerformanceObserver((list) =>
      window.freezes.push(...list.getEntries().map(({ duration }) => duration)),
    );
    window.observer.observe({ type: 'longtask' });
  });
  await work();
  await app.settle();
  const longest = Math.max(0, ...(await app.page.evaluate(() => window.freezes)));
  return { what: `longest freeze, ${what}`, 'max ms': longest || `under ${LONG_TASK_MS}` };
}
