import type { Numbers } from './numbers';
import { axisNouns } from './regions/text';
import type { Sample } from './sample';
import { copyOf, scratch } from './scratch';
import { test, testBest, type Support, type TestOptions } from './trial';

const BLOCKS = [1024, 512, 256, 128, 64, 32, 16, 8];
/** With fewer values for each, a number of its own would fit anything. */
const MIN_GROUP = 3;
const PARTNERS = 8;
const GROSS = 50;

/** Elements that might share a fault: a row, a block of `block` in a row, or a column. */
interface Grouping {
  noun: string;
  block?: number;
}

/** A fault that one number describes, such as a factor. */
export interface Model {
  /** Adds one element's part to the two sums whose quotient is the number. */
  numerator(got: number, ref: number): number;
  denominator(ref: number): number;
  apply(ref: number, amount: number): number;
  undo(got: number, amount: number): number;
}

interface GroupFit {
  /** Such as `row` or `block of 32`. */
  noun: string;
  least: number;
  greatest: number;
  support: Support;
}

const amountAt = (model: Model, got: number, ref: number): number =>
  model.numerator(got, ref) / model.denominator(ref);

/** Rounding errors that pile up along a line look like a small offset or factor for each block. */
export function isGross({ measurement: { job, totals } }: Numbers): boolean {
  const { sum, largestError } = totals;
  return largestError.error * sum.live > GROSS * job.rules.relative * sum.weight;
}

/** Predicts a probe from the loudest of the few elements that share its group in any case. */
function partnersAgree(numbers: Numbers, model: Model, stride: number): boolean {
  const { got, ref, isLive, windows } = numbers.glance;
  const span = stride === 1 ? Math.min(PARTNERS, windows.lineLength) : PARTNERS;
  return numbers.isPromising((probe) => {
    const index = stride === 1 ? probe.at % windows.lineLength : Math.floor(probe.at / stride);
    const first = probe.at - (index % span) * stride;
    let partner = -1;
    for (let at = first; at < first + span * stride; at += stride) {
      const isLouder = partner < 0 || Math.abs(ref[at]) > Math.abs(ref[partner]);
      if (at !== probe.at && isLive[at] > 0 && isLouder) partner = at;
    }
    return model.apply(probe.ref, amountAt(model, got[partner], ref[partner]));
  });
}

function groupingsOf(numbers: Numbers, model: Model, sizes: number[]): Grouping[] {
  const { axes, lineLength, glance } = numbers;
  const groupings: Grouping[] = [];
  if (lineLength >= MIN_GROUP && partnersAgree(numbers, model, 1)) {
    if (axes.length > 1) groupings.push({ noun: 'row', block: lineLength });
    const blocks = new Set([...BLOCKS, ...sizes.filter((size) => lineLength % size === 0)]);
    for (const block of [...blocks].sort((a, b) => b - a)) {
      if (block < lineLength && block >= MIN_GROUP && isGross(numbers))
        groupings.push({
          noun: `block of ${block} ${axisNouns(axes, axes[axes.length - 1])[1]}`,
          block,
        });
    }
  }
  const holdsColumns = axes.length > 1 && glance.windows.lineLength === lineLength;
  if (holdsColumns && partnersAgree(numbers, model, lineLength)) groupings.push({ noun: 'column' });
  return groupings;
}

function groupIds({ flat, length }: Sample, { block }: Grouping, line: number): Uint32Array {
  const ids = scratch(Uint32Array, length);
  for (let at = 0, id = -1, current = -1; at < length; at++) {
    const column = flat[at] - Math.floor(flat[at] / line) * line;
    const start = block && flat[at] - column + Math.floor(column / block) * block;
    if (start !== undefined && start !== current) [id, current] = [id + 1, start];
    ids[at] = block ? id : column;
  }
  return ids;
}

/** A value that enters no sum, or that a factor of 0 has destroyed, stays as it is. */
function undone(
  { got, isLive }: Sample,
  model: Model,
  amountOf: (at: number) => number,
): Float64Array {
  const values = copyOf(got);
  for (let at = 0; at < values.length; at++) {
    const value = isLive[at] > 0 ? model.undo(got[at], amountOf(at)) : NaN;
    if (Number.isFinite(value)) values[at] = value;
  }
  return values;
}

/** Least squares in each group. Undefined where the groups are too small to say anything. */
function fitGroups(sample: Sample, ids: Uint32Array, model: Model) {
  const { got, ref, isLive, length } = sample;
  let groups = 1;
  for (let at = 0; at < length; at++) groups = Math.max(groups, ids[at] + 1);
  const amounts = scratch(Float64Array, groups);
  const weights = scratch(Float64Array, groups);
  let live = 0;
  for (let at = 0; at < length; at++) {
    if (isLive[at] === 0) continue;
    amounts[ids[at]] += model.numerator(got[at], ref[at]);
    weights[ids[at]] += model.denominator(ref[at]);
    live++;
  }
  let [least, greatest, fitted] = [Infinity, -Infinity, 0];
  for (let id = 0; id < groups; id++) {
    const amount = (amounts[id] /= weights[id]);
    if (!Number.isFinite(amount)) continue;
    [least, greatest] = [Math.min(least, amount), Math.max(greatest, amount)];
    fitted++;
  }
  if (live < MIN_GROUP * fitted) return undefined;
  return { got: undone(sample, model, (at) => amounts[ids[at]]), least, greatest };
}

/** Tries a number of its own for each row, block or column, the coarsest first. */
export function fitByGroup(
  numbers: Numbers,
  model: Model,
  sizes: number[],
): Promise<GroupFit | undefined> {
  async function attempt(sample: Sample, grouping: Grouping): Promise<GroupFit | undefined> {
    const fit = fitGroups(sample, groupIds(sample, grouping, numbers.lineLength), model);
    const support = fit && (await test(numbers, sample, { got: fit.got }, { everywhere: true }));
    return support && { noun: grouping.noun, least: fit.least, greatest: fit.greatest, support };
  }
  return testBest(numbers, groupingsOf(numbers, model, sizes), attempt);
}

/** The number that most probes agree on, refined by least squares over those elements that do. */
export function fitAll(
  numbers: Numbers,
  model: Model,
): { amount: number; error: number } | undefined {
  const finite = numbers.probes
    .map(({ got, ref }) => amountAt(model, got, ref))
    .filter(Number.isFinite);
  const amounts = scratch(Float64Array, finite.length);
  amounts.set(finite);
  amounts.sort();
  const median = amounts[amounts.length >> 1];
  if (!numbers.isPromising(({ ref }) => model.apply(ref, median))) return undefined;
  const { got, ref, isLive, length } = numbers.glance;
  let sum = 0;
  let weight = 0;
  let squares = 0;
  let count = 0;
  for (let at = 0; at < length; at++) {
    const left = Math.abs(got[at] - model.apply(ref[at], median));
    if (isLive[at] === 0 || !(left <= Math.abs(got[at] - ref[at]) / 2)) continue;
    sum += model.numerator(got[at], ref[at]);
    weight += model.denominator(ref[at]);
    squares += left * left;
    count++;
  }
  return { amount: sum / weight, error: Math.sqrt(squares / weight / count) };
}

/** The least-squares line through the values, as for 1 − p in place of p. */
export function fitLine(
  { got, ref, isLive }: Pick<Sample, 'got' | 'ref' | 'isLive'>,
  from = 0,
  to = got.length,
): { slope: number; offset: number } {
  let count = 0;
  let refSum = 0;
  let gotSum = 0;
  let squares = 0;
  let products = 0;
  for (let at = from; at < to; at++) {
    if (isLive[at] === 0) continue;
    refSum += ref[at];
    gotSum += got[at];
    count++;
  }
  const refMean = refSum / count;
  const gotMean = gotSum / count;
  for (let at = from; at < to; at++) {
    if (isLive[at] === 0) continue;
    const fromMean = ref[at] - refMean;
    squares += fromMean * fromMean;
    products += fromMean * (got[at] - gotMean);
  }
  return { slope: products / squares, offset: gotMean - (products / squares) * refMean };
}

/** Tests one number for the whole row. */
export async function testAmount(
  numbers: Numbers,
  model: Model,
  amount: number,
  options: TestOptions,
): Promise<Support | undefined> {
  const tested = await testBest(numbers, [amount], async (sample) => {
    const got = undone(sample, model, () => amount);
    const support = await test(numbers, sample, { got }, options);
    return support && { support };
  });
  return tested?.support;
}

/** Whether the wrong elements hold enough different values for a fit to mean anything. */
export const isVaried = ({ variety }: Numbers): boolean => variety >= MIN_GROUP;
