import { countOf, countText } from '../../core/protocol/number-text';
import type { PointSpec, PointVerdict, SweepPoint, SweepReport } from '../../core/protocol/sweep';
import { pointCounts, pointText } from '../../core/protocol/sweep-summary';
import { colors } from './colors';
import { findingText } from './findings-text';
import { plainText } from './plain-text';
import { resultText } from './result-text';

const LISTED_POINTS = 12;
const OTHER_VERDICTS: PointVerdict[] = ['error', 'vacuous', 'inconclusive', 'refused'];

function runFlags({ params, seed, inputs, adapter }: PointSpec): string {
  const flags: [string, string | number | undefined][] = [
    ...Object.entries(params).map(([name, value]): [string, string] => [
      'set',
      `${name}=${String(value)}`,
    ]),
    ['seed', seed || undefined],
    ['inputs', inputs],
    ['adapter', adapter?.name],
    ['subgroup-size', adapter?.subgroupSize],
  ];
  const quoted = (word: string): string => (/^[\w=.+-]+$/.test(word) ? word : `"${word}"`);
  return flags
    .flatMap(([name, value]) => (value === undefined ? [] : `--${name} ${quoted(String(value))}`))
    .join(' ');
}

function failingText(failing: readonly SweepPoint[]): string {
  const more = failing.length - LISTED_POINTS;
  const names = failing.slice(0, LISTED_POINTS).map(pointText);
  return plainText(
    `Fails at ${names.join('; ')}${more > 0 ? `; and ${countText(more)} more` : ''}.`,
  );
}

export function sweepText(report: SweepReport): string {
  const { points, failure, findings, verdict } = report;
  const having = (wanted: PointVerdict): SweepPoint[] =>
    points.filter((it) => it.verdict === wanted);
  const others = OTHER_VERDICTS.map(having)
    .filter((group) => group.length > 0)
    .map(([first, ...rest]) => {
      const more = rest.length > 0 ? ` and ${countOf(rest.length, 'more point')}` : '';
      return plainText(`${first.verdict} at ${pointText(first)}${more}: ${first.reason ?? ''}`);
    });
  const flags = failure && runFlags(failure.point);
  const smallest = failure && [
    plainText(`The smallest failure is ${pointText(failure.point)}.`),
    // The table above may show only that the reference overflows too.
    ...(failure.point.inputs && failure.point.reason ? [plainText(failure.point.reason)] : []),
    ...(flags ? [plainText(`To see it again, add to run: ${flags}`)] : []),
  ];
  const mark = verdict === 'pass' ? colors.green('✓') : colors.red('✕');
  return [
    failure ? [resultText(failure.result)] : [],
    [...(failure ? [failingText(having('fail'))] : []), ...others, ...findings.map(findingText)],
    points.length > 0 ? [`${mark} ${pointCounts(report)}`, ...(smallest ?? [])] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
