/** NVIDIA's driver raises the clock only after some hundreds of milliseconds of near-full load. */
const FIRST_RAISING_MS = 1000;
const RAISING_MS = 3000;
const RUNS_A_TRIP = 24;
const CHECK_INTERVAL_MS = 100;
/** A hot GPU cannot get back to its best, and is not asked to again for this long. */
const RESIGNED_MS = 30_000;
const SLOWER = 1.03;

let bestUs = Infinity;
let latestUs = Infinity;
let checkedAt = -Infinity;
let resignedAt = -Infinity;

/**
 * A driver lowers the clock of a GPU that is idle half the time, as it is between samples, and a
 * kernel then takes up to four times as long. `pace` runs fixed work and gives each run's time.
 * The answer is the share of its best speed that the GPU has now.
 */
export async function keepClockUp(pace: (runs: number) => Promise<number[]>): Promise<number> {
  async function measure(runs: number): Promise<void> {
    latestUs = Math.min(...(await pace(runs)));
    bestUs = Math.min(bestUs, latestUs);
    checkedAt = performance.now();
  }
  const isSlow = (): boolean => latestUs > bestUs * SLOWER;

  const startedAt = performance.now();
  if (bestUs === Infinity)
    while (checkedAt < startedAt + FIRST_RAISING_MS) await measure(RUNS_A_TRIP);
  else if (startedAt > checkedAt + CHECK_INTERVAL_MS) await measure(1);
  while (isSlow() && checkedAt > resignedAt + RESIGNED_MS) {
    await measure(RUNS_A_TRIP);
    if (checkedAt > startedAt + RAISING_MS) resignedAt = checkedAt;
  }
  return isSlow() ? bestUs / latestUs : 1;
}
