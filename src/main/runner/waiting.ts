const SPIN_MS = 1;
/** A nap grows with the wait, of which it stays a small share. */
const NAP = { leastMs: 0.2, mostMs: 4, share: 1 / 32 };
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/**
 * Dawn polls the device at every turn of the event loop. Naps between turns leave that core to
 * a software adapter.
 */
export async function waitingQuietly<T>(work: Promise<T>): Promise<T> {
  const napFrom = performance.now() + SPIN_MS;
  let turn = setImmediate(function nap() {
    const waitedMs = performance.now() - napFrom;
    const napMs = Math.min(Math.max(NAP.leastMs, NAP.share * waitedMs), NAP.mostMs);
    if (waitedMs > 0) Atomics.wait(sleeper, 0, 0, napMs);
    turn = setImmediate(nap);
  });
  try {
    return await work;
  } finally {
    clearImmediate(turn);
  }
}
