import type { Figure } from './result';

/** An error or a magnitude for a table column: three digits, such as `1.23e-5`. */
export function figureText(figure: Figure): string {
  if (figure === 0) return '0';
  return Number.isFinite(figure) ? Number(figure).toExponential(2) : valueText(figure);
}

/** A limit as one would type it, such as `2e-5` or `0.5`. */
export function limitText(limit: number): string {
  const short = Number(limit.toPrecision(6));
  return short !== 0 && short < 0.1 ? short.toExponential() : String(short);
}

/** The two-digit limit at or just above a measured error, so that typing it in passes. */
export function roundUpLimit(error: number): number {
  const nearest = Number(error.toPrecision(2));
  if (error === 0 || nearest > error * (1 + 1e-6)) return nearest;
  const lastDigit = 10 ** (Math.floor(Math.log10(nearest)) - 1);
  return Number((nearest + lastDigit).toPrecision(2));
}

/** A stored value in the fewest digits that tell it from its neighbours in f32, or else in f64. */
export function valueText(figure: Figure): string {
  const value = Number(figure);
  if (Object.is(value, -0)) return '-0';
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  if (Math.fround(value) !== value || (Number.isInteger(value) && Math.abs(value) < 2 ** 32)) {
    return String(value);
  }
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

/** Not `toLocaleString`, whose first call costs more than a small comparison. */
export const countText = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 value`, `1,024 values`. */
export const countOf = (count: number, noun: string): string =>
  `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;

export const indexText = (index: readonly number[]): string => `[${index.join(', ')}]`;

/** Never rounds a part up to the whole, or down to nothing. */
export function percentText(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share < 1 && share > 0.999) return '>99.9%';
  return `${Number((100 * share).toFixed(1))}%`;
}
