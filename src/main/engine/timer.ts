/** Node fires a timer that is set for longer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const timerMs = (seconds: number): number => Math.min(seconds * 1000, MAX_TIMER_MS);
