import type { ElementDetail, ElementValues } from '../../core/protocol/detail';
import type { DiffResult, DiffRow, FailureDetail } from '../../core/protocol/diff';
import { limitsAsFlags } from '../../core/protocol/limits-text';
import { countText, figureText, indexText, percentText } from '../../core/protocol/number-text';
import type { Figure } from '../../core/protocol/result';
import { orderRemark } from '../../core/report/order-remark';
import { plainText } from './plain-text';
import { figureColumn, resultText } from './result-text';
import { tableText, type Column } from './table-text';

function ulpText(ulp: Figure): string {
  return typeof ulp === 'number' && ulp < 1e5 ? String(Number(ulp.toFixed(1))) : figureText(ulp);
}

function argmaxText({ logits }: DiffRow): string {
  if (!logits) return '';
  const { lines, argmaxAgree, firstDisagreement: first } = logits;
  if (lines > 1) return `${countText(argmaxAgree)} of ${countText(lines)} same`;
  return first ? `${first.got}, not ${first.ref}` : 'same';
}

const COLUMNS: Column<DiffRow>[] = [
  figureColumn('rel RMS', ({ relRms }) => figureText(relRms)),
  figureColumn('cosine', ({ cosine = 'NaN' }) =>
    typeof cosine === 'number' ? cosine.toFixed(6) : cosine,
  ),
  figureColumn('max ULP', ({ maxUlp = 'NaN' }) => ulpText(maxUlp)),
  { title: 'argmax', cell: argmaxText },
  {
    title: 'top-k',
    cell: ({ logits }) => (logits ? `${percentText(logits.topKOverlap)} of ${logits.k}` : ''),
  },
];

function elementText(title: string, { flat, index, neighbours }: ElementDetail): string {
  const columns: Column<ElementValues>[] = [
    { title: ' ', cell: (each) => (each.flat === flat ? '>' : ' ') },
    { title: 'index', cell: (each) => indexText(each.index) },
    { title: 'got', cell: ({ got }) => got.text, alignRight: true },
    { title: 'bits', cell: ({ got }) => got.bits ?? '' },
    { title: 'ref', cell: ({ ref }) => ref.text, alignRight: true },
    { title: 'bits', cell: ({ ref }) => ref.bits ?? '' },
    { title: '|d|', cell: ({ error }) => figureText(error), alignRight: true },
    { title: 'ULP', cell: ({ ulp }) => ulpText(ulp), alignRight: true },
    { title: '', cell: ({ state }) => (state === 'pass' ? '' : '✕') },
  ];
  return `${title} at ${indexText(index)}:\n${tableText(columns, neighbours)}`;
}

function detailTexts({ first, worst, smallestLimits }: FailureDetail, tensor: string): string[] {
  const name = plainText(tensor);
  const isOne = first?.flat === worst?.flat;
  const limits = smallestLimits.map(limitsAsFlags).join(', or ');
  return [
    first ? elementText(`${name}: first ${isOne ? 'and worst ' : ''}mismatch`, first) : '',
    worst && !isOne ? elementText(`${name}: worst element`, worst) : '',
    limits && `${name}: the smallest limit that would pass is ${limits}`,
  ];
}

export function diffText(result: DiffResult): string {
  const { rows, details, largestJump: jump } = result;
  const jumpText =
    jump &&
    `Largest jump: ${plainText(jump.tensor)}, where relative L1 goes from ${figureText(jump.from)} to ${figureText(jump.to)}.`;
  return resultText(result, {
    columns: COLUMNS,
    sections: details.flatMap((detail) => detailTexts(detail, rows[detail.row].tensor)),
    featured: details.map(({ row }) => row),
    remarks: [jumpText, orderRemark(result)].flatMap((remark) => remark ?? []),
  });
}
