import { h, s } from 'hastscript';
import { ELEMENT_STATE, type ErrorTile } from '../protocol/detail';
import { countText, figureText } from '../protocol/number-text';

const SHADES = 4;
const MAX_CELL_PX = 24;
const WIDTH_PX = 800;

const LABELS = new Map<number, string>([
  [ELEMENT_STATE.pass, 'within the limit'],
  [ELEMENT_STATE.mismatch, 'mismatch'],
  [ELEMENT_STATE.readsOutput, 'reads the output'],
  [ELEMENT_STATE.nonFinite, 'NaN or infinity'],
  [ELEMENT_STATE.unwritten, 'unwritten'],
]);

/** An SVG with one path for each colour, and its legend. A cell shows its worst element. */
export function errorMap({ viewport, states, errors }: ErrorTile): ReturnType<typeof h> {
  const { cellRows, cellColumns, rows, columns } = viewport;
  const largest = errors.reduce((a, b) => (Number.isFinite(b) ? Math.max(a, b) : a), 0);
  const paths = new Map<string, string>();
  for (const [cell, state] of states.entries()) {
    const shade = Math.min(SHADES - 1, Math.floor((SHADES * errors[cell]) / largest) || 0);
    const name = `state-${state}${state === ELEMENT_STATE.mismatch ? ` shade-${shade}` : ''}`;
    const square = `M${cell % cellColumns} ${Math.floor(cell / cellColumns)}h1v1h-1z`;
    paths.set(name, (paths.get(name) ?? '') + square);
  }
  const cellPx = Math.min(MAX_CELL_PX, WIDTH_PX / cellColumns);
  const caption = `${countText(rows)} × ${countText(columns)} elements. The darkest mismatch is ${figureText(largest)}.`;
  const legend = [...LABELS].filter(([state]) => states.includes(state));
  return h('figure', [
    s(
      'svg',
      {
        role: 'img',
        ariaLabel: `Error map of ${caption}`,
        viewBox: `0 0 ${cellColumns} ${cellRows}`,
        preserveAspectRatio: 'none',
        width: cellPx * cellColumns,
        height: Math.max(MAX_CELL_PX, cellPx * cellRows),
      },
      [...paths].map(([name, d]) => s('path', { class: name, d })),
    ),
    h('figcaption', [
      ...legend.map(([state, label]) => h('span', [h('i', { class: `state-${state}` }), label])),
      caption,
    ]),
  ]);
}
