/** NVIDIA's driver raises the clock only after some 300 ms of near-full load. */
const RAISING_MS = 600;
const RUNS_A_TRIP = 64;
const CHECK_INTERVAL_MS = 100;
const SLOWER = 1.03;

let fullSpeedUs: number | undefined;
let checkedAt = -Infinity;

/**
 * A driver lowers the clock of a GPU that is idle half the time, as it is between samples, and a
 * kernel then takes up to four times as long. `pace` runs fixed work and gives each run's time.
 */
export async function keepClockUp(pace: (runs: number) => Promise<number[]>): Promise<void> {
  if (performance.now() - checkedAt < CHECK_INTERVAL_MS) return;
  const isUp = (us: number): boolean => fullSpeedUs !== undefined && us <= fullSpeedUs * SLOWER;
  let us = Math.min(...(await pace(2)));
  for (const endAt = performance.now() + RAISING_MS; !isUp(us) && performance.now() < endAt;)
    us = Math.min(...(await pace(RUNS_A_TRIP)));
  // A hot GPU may never get back to its best, and what it has now is then full speed.
  fullSpeedUs = isUp(us) ? Math.min(us, fullSpeedUs ?? us) : us;
  checkedAt = performance.now();
}
