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

/** The scenes that the command line names, or else all. */
export const chosenScenes = (scenes) =>
  Object.entries(scenes).filter(([name]) => process.argv.length < 3 || process.argv.includes(name));

/** Input reaches the page through the desktop process, so a stall in either is a freeze. */
export async function watchFreezes(app) {
  await app.page.evaluate(() => {
    window.freezes = [];
    new PerformanceObserver((list) =>
      window.freezes.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask', buffered: true });
  });
  await app.electron.evaluate(() => {
    globalThis.stalls = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay();
    globalThis.stalls.enable();
  });
}

/** The longest since the last call, or for the page since it began to load. */
export async function takeFreezes(app) {
  await app.settle();
  const page = Math.max(0, ...(await app.page.evaluate(() => window.freezes.splice(0))));
  const desktop = await app.electron.evaluate(() => {
    const longestMs = globalThis.stalls.max / 1e6;
    globalThis.stalls.reset();
    return longestMs;
  });
  return { page, desktop };
}

export function freezeRow(scene, freezes) {
  const longest = (of) => Math.round(Math.max(...freezes.map((each) => each[of])));
  return {
    'longest freeze': scene,
    'page ms': longest('page') || `under ${LONG_TASK_MS}`,
    'desktop ms': longest('desktop'),
  };
}
