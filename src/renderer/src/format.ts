import { plainText as visible } from '../../core/plain-text';
import type { RowName } from '../../core/protocol/result';

/** As few characters as tell the value, for axes and legends. Figures in tables use `number-text`. */
export function brief(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  if (size === 0 || (size >= 1e-2 && size < 1e4)) return String(Number(value.toPrecision(3)));
  return Number(value.toPrecision(2)).toExponential().replace('e+', 'e');
}

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

export { visible };

export function rowName({ stage, tensor, arm }: RowName): string {
  const parts = [arm, stage === tensor ? null : stage, tensor];
  return visible(parts.filter(Boolean).join(' › '));
}

/** For places that show one arm at a time. */
export const nameInArm = (row: RowName): string => rowName({ ...row, arm: undefined });
