import { figureText } from '../protocol/number-text';
import type { Numbers } from './numbers';

const SIZE_FORMS: [text: (size: string) => string, value: (size: number) => number][] = [
  [(n) => n, (n) => n],
  [(n) => `√${n}`, Math.sqrt],
  [(n) => `(${n}/(${n} − 1))`, (n) => n / (n - 1)],
  [(n) => `√(${n}/(${n} − 1))`, (n) => Math.sqrt(n / (n - 1))],
];

const CONSTANTS = Object.entries({
  'ln 2': Math.LN2,
  'ln 10': Math.LN10,
  π: Math.PI,
  '2π': 2 * Math.PI,
  '√(2/π)': Math.sqrt(2 / Math.PI),
  '(180/π)': 180 / Math.PI,
  '(128/127)': 128 / 127,
  '(256/255)': 256 / 255,
});

/** The most often that a factor from anywhere may pass for a whole number or a root. */
const MAX_COINCIDENCE = 0.01;

/** How far a factor that was fitted through other values may lie from the one that it is named as. */
export const namingTolerance = ({ measurement }: Numbers): number =>
  Math.max(1e-4, (measurement.job.rules.defaultRelative ?? 0) / 4);

/** Near 1, the distance from it says more. */
export function factorText(factor: number): string {
  if (Math.abs(factor - 1) < 1e-6) return '1';
  if (Math.abs(factor - 1) < 1e-3)
    return `1 ${factor < 1 ? '−' : '+'} ${figureText(Math.abs(factor - 1))}`;
  const size = Math.abs(factor);
  const digits = size >= 1e-3 && size < 1e6 ? Number(size.toPrecision(5)) : figureText(size);
  return `${factor < 0 ? '−' : ''}${digits}`;
}

/** Such as `−1`, `2` or `0.22361 = 1/√K, where K = 20`. Undefined for a factor of no known form. */
export function recognisedFactor(
  factor: number,
  tolerance: number,
  sizes: ReadonlyMap<number, string>,
): string | undefined {
  const [sign, size] = [factor < 0 ? '−' : '', Math.abs(factor)];
  if (Math.abs(size - 1) <= tolerance)
    return factor < 0 ? '−1, so every sign is flipped' : undefined;
  const named = (text: string, value: number): string[] => {
    const slack = Math.min(tolerance, Math.abs(value - 1) / 20);
    if (Math.abs(size / value - 1) <= slack) return [sign + text.replace(/^\((.*)\)$/, '$1')];
    return Math.abs(size * value - 1) <= slack ? [`${sign}1/${text}`] : [];
  };
  const above = Math.max(size, 1 / size);
  const [whole, square] = [Math.round(above), Math.round(above * above)];
  const plain = whole * tolerance < MAX_COINCIDENCE ? named(`${whole}`, whole).at(0) : undefined;
  if (plain && whole === 2) return plain;
  const bySize = SIZE_FORMS.flatMap(([text, value]) =>
    [...sizes].flatMap(([length, name]) =>
      named(text(name), value(length)).map((form) =>
        plain && length === whole ? form : `${form}, where ${name} = ${length}`,
      ),
    ),
  );
  const unnamed = [
    ...CONSTANTS.flatMap(([text, value]) => named(text, value)),
    ...(!plain && 2 * square * tolerance < MAX_COINCIDENCE
      ? named(`√${square}`, Math.sqrt(square))
      : []),
  ];
  const form = [...bySize, ...unnamed].at(0);
  return form ? `${plain ?? factorText(factor)} = ${form}` : plain;
}
