const SPIN_MS = 1;
const NAP_MS = 0.2;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/**
 * Dawn polls the device at every turn of the event loop. Naps between turns leave that core to
 * a software adapter.
 */
export async function waitingQuietly<T>(work: Promise<T>): Promise<T> {
  const napFrom = performance.now() + SPIN_MS;
  let turn = setImmediate(function nap() {
    if (performance.now() > napFrom) Atomics.wait(sleeper, 0, 0, NAP_MS);
    turn = setImmediate(nap);
  });
  try {
    return await work;
  } finally {
    clearImmediate(turn);
  }
}
