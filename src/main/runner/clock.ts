/** NVIDIA's driver raises the clock only after some hundreds of milliseconds of near-full load. */
const FIRST_RAISING_MS = 1000;
const RAISING_MS = 3000;
const RUNS_A_TRIP = 24;
/** A hot GPU cannot get back to its best, and is not asked to again for this long. */
const RESIGNED_MS = 30_000;
const SLOWER = 1.03;

let bestUs = Infinity;
let resignedAt = -Infinity;

export interface ClockState {
  /** The share of its best speed that the GPU has now. */
  speed: number;
  /** It had to be raised, so whatever was timed just before is too slow. */
  hadFallen: boolean;
}

/**
 * A driver lowers the clock of a GPU that is idle half the time, as it is between samples, and a
 * kernel then takes up to four times as long. `pace` runs fixed work and gives each run's time.
 */
export async function keepClockUp(pace: (runs: number) => Promise<number[]>): Promise<ClockState> {
  async function speedOver(runs: number): Promise<number> {
    const us = Math.min(...(await pace(runs)));
    bestUs = Math.min(bestUs, us);
    return us > bestUs * SLOWER ? bestUs / us : 1;
  }

  const startedAt = performance.now();
  const warmAt = startedAt + (bestUs === Infinity ? FIRST_RAISING_MS : 0);
  while (performance.now() < warmAt) await speedOver(RUNS_A_TRIP);
  const found = await speedOver(1);
  let speed = found;
  while (speed < 1 && performance.now() > resignedAt + RESIGNED_MS) {
    speed = await speedOver(RUNS_A_TRIP);
    if (performance.now() > startedAt + RAISING_MS) resignedAt = performance.now();
  }
  return { speed, hadFallen: speed > found * SLOWER };
}
