import type { Progress } from '../../core/protocol/engine';
import { plainText } from './plain-text';

const QUIET_MS = 500;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 5000;

/** Shows long work on standard error: in place on a terminal, now and then in a log. */
export class ProgressLine {
  #nextAt = performance.now() + (process.stderr.isTTY ? QUIET_MS : LOG_INTERVAL_MS);
  #visible = false;

  show({ label, done, total }: Progress): void {
    if (performance.now() < this.#nextAt) return;
    const { isTTY, columns } = process.stderr;
    this.#nextAt = performance.now() + (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
    const line = `${Math.floor((100 * done) / Math.max(total, 1))}% ${plainText(label)}`;
    this.clear();
    process.stderr.write(isTTY ? line.slice(0, columns - 1) : `${line}\n`);
    this.#visible = isTTY;
  }

  clear(): void {
    if (!this.#visible) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
    this.#visible = false;
  }
}
