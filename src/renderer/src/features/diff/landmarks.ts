import { jumpToNonFinite, type Jump } from '../../../../core/diff/largest-jump';
import type { DiffResult, DiffRow } from '../../../../core/protocol/diff';
import { countOf, countText, percentText } from '../../../../core/protocol/number-text';
import { whyUnmeasured } from '../../../../core/report/unmeasured';
import { brief, visible } from '../../format';

/** The largest between finite errors, then the one that leaves them. */
export const jumpsOf = ({ largestJump, rows }: DiffResult): Jump[] =>
  [largestJump, jumpToNonFinite(rows)].flatMap((jump) => jump ?? []);

export const noJumpText = ({ rows }: DiffResult): string =>
  rows.some(({ verdict }) => verdict === 'fail')
    ? 'none: no failing row stands out from the errors before it'
    : 'not looked for: no row is over its limit';

function distances(row: DiffRow): string[] {
  const { cosine, maxUlp, nonFinite } = row;
  const why = whyUnmeasured(row);
  if (why) return [`not compared: ${why}`];
  if (cosine === 'NaN' && nonFinite.got + nonFinite.ref > 0)
    return ['no cosine or ULP distance: it holds NaN or infinity'];
  return [
    ...(typeof cosine === 'number' ? [`cosine ${cosine.toFixed(7)}`] : []),
    ...(Number.isNaN(Number(maxUlp)) ? [] : [`up to ${brief(Number(maxUlp))} ULP`]),
  ];
}

/** What the table has no column for. */
export function agreementText(row: DiffRow): string {
  const { refTensor, logits } = row;
  return [
    refTensor !== undefined && `against ${visible(refTensor)}`,
    ...distances(row),
    logits &&
      `argmax agrees on ${countText(logits.argmaxAgree)} of ${countOf(logits.lines, 'line')}`,
    logits && `top ${logits.k} overlap ${percentText(logits.topKOverlap)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
