import type { Candidate, Conditions, Ratio, Work, Ceilings, TuneResult } from './bench';
import { percentText } from './number-text';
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
export const bandwidthText = (gbPerSecond: number): string =>
  scaled(1e6 * gbPerSecond, ['kB/s', 'MB/s', 'GB/s', 'TB/s']);
export const flopRateText = (gflopPerSecond: number): string =>
  scaled(1e6 * gflopPerSecond, ['kFLOP/s', 'MFLOP/s', 'GFLOP/s', 'TFLOP/s']);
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
export function roofText(
  { gbPerSecond, gflopPerSecond, matrices }: Work,
  ceilings: Ceilings,
): string {
  const peak = (matrices ? ceilings.matrixGflopPerSecond : null) ?? ceilings.f32GflopPerSecond;
  const memory = gbPerSecond / bandwidthCeiling(ceilings);
  const arithmetic = (gflopPerSecond ?? 0) / peak;
  return `${percentText(Math.max(memory, arithmetic))} of the ${arithmetic > memory ? 'arithmetic' : 'memory'} roof`;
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

/** `2.0` stays text, since it is not `2` to WGSL. */
export function settingOf(text: string): Setting {
  if (text === 'true' || text === 'false') return text === 'true';
  return String(Number(text)) === text ? Number(text) : text;
}

/** Reads `GROUP=64,128 ROWS=1,2`. Undefined where the text is not of that form. */
export function readTuningValues(text: string): Record<string, Setting[]> | undefined {
  const lists = text
    .trim()
    .replace(/ ?([=,]) ?/g, '$1')
    .split(/\s+/)
    .map((word) => /^([^=,]+)=([^=,]+(?:,[^=,]+)*)$/.exec(word));
  if (!lists.every((list) => list !== null)) return undefined;
  return Object.fromEntries(
    lists.map(([, name, values]) => [name, values.split(',').map(settingOf)]),
  );
}

/** Fastest first, then those without a time. */
export const ranked = (candidates: readonly Candidate[]): Candidate[] =>
  candidates.toSorted(
    (a, b) => (a.times?.medianUs ?? Number.MAX_VALUE) - (b.times?.medianUs ?? Number.MAX_VALUE),
  );

export function ceilingsText(ceilings: Ceilings): string {
  const { copyGbPerSecond, readGbPerSecond, f32GflopPerSecond, matrixGflopPerSecond } = ceilings;
  const matrices =
    matrixGflopPerSecond === null ? '' : `, f16 matrices ${flopRateText(matrixGflopPerSecond)}`;
  return `Ceilings: copy ${bandwidthText(copyGbPerSecond)}, read ${bandwidthText(readGbPerSecond)}, f32 ${flopRateText(f32GflopPerSecond)}${matrices}. An empty kernel takes ${timeText(ceilings.launchUs)}.`;
}
