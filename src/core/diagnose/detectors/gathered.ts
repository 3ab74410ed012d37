import { countOf, countText } from '../../protocol/number-text';
import { isVaried } from '../groups';
import { meets, type Numbers } from '../numbers';
import { listText } from '../regions/text';
import type { Sample } from '../sample';
import { correcting, isExplained, STANDING } from '../subject';
import { backedBy, test } from '../trial';

/** Among many shorter rows, one fits by chance. */
const MIN_LINE = 4;
const SCREENED = 4;
/** Rounding can change the order of rows whose fingerprints are this near in rank. */
const NEIGHBOURS = 16;
const SHOWN = 3;

/** Whether some row of the reference has a probe's value in its column, and the next one too. */
function occursElsewhere({ probes, lineLength }: Numbers, { got, ref, length }: Sample): boolean {
  return probes.slice(0, SCREENED).every((probe) => {
    const step = probe.flat % lineLength === 0 ? 1 : -1;
    const allowed = Math.abs(probe.got - probe.ref) / 2;
    for (let at = probe.flat % lineLength; at < length; at += lineLength) {
      if (meets(probe, ref[at]) && !(Math.abs(got[probe.flat + step] - ref[at + step]) > allowed))
        return true;
    }
    return false;
  });
}

/** Weighted, since the plain sums of normalised rows are all alike. */
function fingerprints(values: Float64Array, line: number): Float64Array {
  const weights = Float64Array.from({ length: line }, (_, column) => Math.sin(column * column + 1));
  return Float64Array.from({ length: values.length / line }, (_, row) => {
    let sum = 0;
    for (let column = 0; column < line; column++) {
      const value = values[row * line + column];
      if (Number.isFinite(value)) sum += weights[column] * value;
    }
    return sum;
  });
}

function distance({ got, ref }: Sample, line: number, row: number, source: number, most: number) {
  let sum = 0;
  for (let column = 0; column < line && sum < most; column++)
    sum += Math.abs(got[row * line + column] - ref[source * line + column]) || 0;
  return sum;
}

/** For each wrong row of the output, the nearest of the reference. */
function sourcesOf(sample: Sample, line: number): Map<number, number> {
  const [got, ref] = [fingerprints(sample.got, line), fingerprints(sample.ref, line)];
  const byPrint = (prints: Float64Array) => (a: number, b: number) => prints[a] - prints[b];
  const ranked = [...ref.keys()].sort(byPrint(ref));
  const wrong = [...new Set(sample.wrong.map((at) => Math.floor(at / line)))];
  const sources = new Map(wrong.map((row) => [row, row]));
  let rank = 0;
  for (const row of wrong.sort(byPrint(got))) {
    while (rank < ranked.length && ref[ranked[rank]] < got[row]) rank++;
    let least = distance(sample, line, row, row, Infinity);
    for (let turn = 0; turn < 2 * NEIGHBOURS; turn++) {
      // Outwards from the likeliest, so that the others are given up early.
      const at = turn % 2 === 0 ? rank + turn / 2 : rank - (turn + 1) / 2;
      if (at < 0 || at >= ranked.length) continue;
      const found = distance(sample, line, row, ranked[at], least);
      if (found >= least) continue;
      least = found;
      sources.set(row, ranked[at]);
    }
  }
  return sources;
}

/** Whole rows in the places of others, in no order that has a name, as from a wrong table of indices. */
export const gathered = correcting(async (numbers, evidence) => {
  const { axes, lineLength: line, count, subject } = numbers;
  if (axes.length < 2 || line < MIN_LINE || count > subject.budget || !isVaried(numbers))
    return undefined;
  if (isExplained(evidence) || numbers.probes.every(({ got }) => got === 0)) return undefined;
  const sample = await numbers.wide();
  if (!occursElsewhere(numbers, sample)) return undefined;
  const sources = sourcesOf(sample, line);
  const ref = sample.ref.slice();
  for (const [row, source] of sources)
    ref.set(sample.ref.subarray(source * line, (source + 1) * line), row * line);
  const support = await test(numbers, sample, { ref }, { everywhere: true, minMended: MIN_LINE });
  if (support?.standing !== STANDING.proven) return undefined;
  const moved = [...sources].filter(([row, source]) => row !== source);
  const rowText = (row: number): string => numbers.placeText(row * line).replace(/0\]$/, ':]');
  const examples = moved
    .slice(0, SHOWN)
    .map(([row, source]) => `${rowText(row)} holds its ${rowText(source)}`);
  const share = `${countText(moved.length)} of ${countOf(count / line, 'row')}`;
  const claim = `${share} ${moved.length === 1 ? 'is another row' : 'are other rows'} of the reference: ${listText(examples)}.`;
  return {
    kind: 'permuted',
    message: `${claim} ${support.sentence('Comparing each with that one')}`,
    ...backedBy(support),
  };
});
