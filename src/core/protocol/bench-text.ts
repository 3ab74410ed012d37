import type { Conditions, Ratio, Work, Ceilings, TuneResult } from './bench';
import type { Result } from './result';
import type { Setting } from './run';

const threeDigits = (value: number): string =>
  value >= 99.95 ? value.toFixed(0) : value.toFixed(value >= 9.995 ? 1 : 2);

function scaled(value: number, units: readonly string[]): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(value / 0.9995) / 3), 0), units.length - 1);
  return `${threeDigits(value / 1000 ** power)} ${units[power]}`;
}

export const timeText = (us: number): string => scaled(us, ['µs', 'ms', 's']);
export const bytesText = (bytes: number): string =>
  bytes < 1000 ? `${bytes} B` : scaled(bytes, ['B', 'kB', 'MB', 'GB']);
export const bandwidthText = (gbPerSecond: number): string => scaled(gbPerSecond, ['GB/s', 'TB/s']);
export const flopRateText = (gflopPerSecond: number): string =>
  scaled(gflopPerSecond, ['GFLOP/s', 'TFLOP/s']);
export const spreadText = (spread: number): string => `±${(100 * spread).toFixed(1)}%`;

/** `1.52× faster (1.49 to 1.55)`, or `no difference`. */
export function ratioText({ speedup, interval, verdict }: Ratio): string {
  if (verdict === 'no difference') return verdict;
  const [factor, ...ends] = [speedup, ...interval].map((ratio) => Math.max(ratio, 1 / ratio));
  const [low, high] = ends.sort((a, b) => a - b).map(threeDigits);
  return `${threeDigits(factor)}× ${verdict} (${low} to ${high})`;
}

export const settingsText = (settings: Record<string, Setting>): string =>
  Object.entries(settings)
    .map(([name, value]) => `${name}=${String(value)}`)
    .join(' ');

/** The words that every time is shown with. */
export const conditionLabels = (result: Conditions & Pick<Result, 'adapter'>): string[] => [
  ...(result.checked ? [] : ['UNCHECKED']),
  ...(result.adapter?.software ? ['software adapter: CPU times, no guide to a GPU'] : []),
  `${result.mode} mode`,
  `${result.cache} cache`,
];

export const bandwidthCeiling = ({ copyGbPerSecond, readGbPerSecond }: Ceilings): number =>
  Math.max(copyGbPerSecond, readGbPerSecond);

/** The nearer ceiling, and how much of it the work reaches. */
export function roofShare(
  { gbPerSecond, gflopPerSecond, matrices }: Work,
  ceilings: Ceilings,
): { roof: 'memory' | 'arithmetic'; share: number } {
  const peak = (matrices ? ceilings.matrixGflopPerSecond : null) ?? ceilings.f32GflopPerSecond;
  const [memory, arithmetic] = [
    gbPerSecond / bandwidthCeiling(ceilings),
    (gflopPerSecond ?? 0) / peak,
  ];
  return arithmetic > memory
    ? { roof: 'arithmetic', share: arithmetic }
    : { roof: 'memory', share: memory };
}

export const timeName = ({ stage, arm }: { stage?: string | null; arm?: string }): string =>
  `${stage ?? '(whole step)'}${arm === undefined ? '' : ` in arm ${arm}`}`;

/** Whether the winner beats the case as it is written, or passes where that does not. */
export const isImprovement = ({ winner }: Pick<TuneResult, 'winner'>): boolean =>
  winner !== undefined && (winner.ratio?.verdict ?? 'faster') === 'faster';

export function tuningOutcome({ winner }: TuneResult): string {
  if (!winner) return 'No candidate passed.';
  const { settings, times, ratio } = winner;
  const best = `${settingsText(settings)} takes ${timeText(times.medianUs)}`;
  if (!ratio) return `${best}. The case as written does not pass.`;
  return `${best}: ${ratioText(ratio)}${ratio.verdict === 'no difference' ? ' from' : ' than'} the case as written.`;
}
