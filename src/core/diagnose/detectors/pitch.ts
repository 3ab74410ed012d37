import type { Values } from '../../dtypes';
import { countText } from '../../protocol/number-text';
import { readValues } from '../../tensor/read';
import { isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Move } from '../reference';
import { correcting, isExplained, STANDING } from '../subject';
import { backedBy, testMoves } from '../trial';

/** A pitch is looked for up to this many times the length of a row, and this much beyond. */
const REACH = { rows: 2, elements: 256 };
const MAX_LINE = 1 << 14;
const RUN = 3;

interface Pitch {
  move: Move;
  text: string;
}

/** Where `values` are nearest to the short `run`. */
function placeOf(run: Values, values: Values): number {
  let [best, least] = [-1, Infinity];
  for (let at = 1; at + run.length <= values.length; at++) {
    let distance = 0;
    for (let lane = 0; lane < run.length && distance < least; lane++)
      distance += Math.abs(values[at + lane] - run[lane]);
    if (distance < least) [best, least] = [at, distance];
  }
  return best;
}

/** The start of the second row on one side shows on the other side where that one puts it. */
async function pitchesOf(numbers: Numbers): Promise<Pitch[]> {
  const { lineLength: line, count } = numbers;
  const reach = Math.min(count, REACH.rows * line + REACH.elements + RUN);
  const ref = await (await numbers.reference()).range(0, reach);
  const got = await readValues(numbers.measurement.job.pair.got, 0, reach);
  const second = (values: Values): Values => values.subarray(line, line + Math.min(RUN, line));
  const [read, stored] = [placeOf(second(got), ref), placeOf(second(ref), got)];
  const apart = (pitch: number): string => `${countText(pitch)} apart, not ${countText(line)}`;
  const column = (flat: number, pitch: number): number => flat - Math.floor(flat / pitch) * pitch;
  const pitches: Pitch[] = [];
  if (read > 0 && read !== line) {
    pitches.push({
      move: (flat) => Math.floor(flat / line) * read + column(flat, line),
      text: `The rows start ${apart(read)}, in the reference, as when an input is read with that pitch: ${numbers.placeText(line)} holds the reference's ${numbers.placeText(read)}.`,
    });
  }
  if (stored > 0 && stored !== line) {
    pitches.push({
      move: (flat) =>
        column(flat, stored) < line ? Math.floor(flat / stored) * line + column(flat, stored) : -1,
      text: `The reference's rows start ${apart(stored)}, in the output, as when they are stored with that pitch, or an input that has it is read as dense: ${numbers.placeText(stored)} holds the reference's ${numbers.placeText(line)}.`,
    });
  }
  return pitches;
}

/** Each row is shifted further than the last, as by a wrong leading dimension or lost padding. */
export const pitch = correcting(async (numbers, evidence) => {
  const { axes, lineLength, measurement } = numbers;
  const { first } = measurement.mismatches;
  const startsRight = first > 0 && first < 2 * lineLength;
  if (axes.length < 2 || lineLength > MAX_LINE || !startsRight) return undefined;
  if (isExplained(evidence) || !isVaried(numbers)) return undefined;
  const best = await testMoves(numbers, await numbers.promising(await pitchesOf(numbers)));
  if (best?.support.standing !== STANDING.proven) return undefined;
  return {
    kind: 'shifted',
    message: `${best.candidate.text} ${best.support.sentence('Moving them back')}`,
    ...backedBy(best.support),
  };
});
