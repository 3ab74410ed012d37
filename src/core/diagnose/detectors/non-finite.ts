import { unravel } from '../../compare/shapes';
import { fitsF32 } from '../../compare/simd';
import { DTYPES } from '../../dtypes';
import { ELEMENT_STATE } from '../../protocol/detail';
import { indexText, valueText } from '../../protocol/number-text';
import { readValues } from '../../tensor/read';
import { elementCount, type Tensor } from '../../tensor/tensor';
import type { Numbers } from '../numbers';
import { locate } from '../regions';
import { drawRegion } from '../regions/draw';
import { STANDING, type Detector, type StageFacts } from '../subject';
import { judge, scopeText } from '../trial';
import { extentText } from './unwritten';

const CHUNK_ELEMENTS = 1 << 16;
const F16_LARGEST = 65504;

interface Flaw {
  flat: number;
  value: number;
}

/** The first NaN, or else the first infinity, which may well be a mask. */
async function findFlaw(tensor: Tensor): Promise<Flaw | undefined> {
  const count = DTYPES[tensor.dtype].kind === 'int' ? 0 : elementCount(tensor.shape);
  const buffer = new (fitsF32(tensor.dtype) ? Float32Array : Float64Array)(
    Math.min(count, CHUNK_ELEMENTS),
  );
  let infinity: Flaw | undefined;
  for (let start = 0; start < count; start += buffer.length) {
    const values = await readValues(tensor, start, Math.min(buffer.length, count - start), buffer);
    for (let at = 0; at < values.length; at++) {
      if (Number.isFinite(values[at])) continue;
      if (Number.isNaN(values[at])) return { flat: start + at, value: NaN };
      infinity ??= { flat: start + at, value: values[at] };
    }
  }
  return infinity;
}

/** Weights are the input of every step, and are looked through once. */
const flaws = new WeakMap<Tensor, Flaw | undefined>();

async function inputsText(stage: StageFacts): Promise<string> {
  const flawed = [];
  for (const { name, tensor } of await stage.inputs()) {
    if (!flaws.has(tensor)) flaws.set(tensor, await findFlaw(tensor));
    const flaw = flaws.get(tensor);
    if (flaw) flawed.push({ ...flaw, name, index: indexText(unravel(flaw.flat, tensor.shape)) });
  }
  const worst = flawed.find(({ value }) => Number.isNaN(value)) ?? flawed.at(0);
  return worst
    ? ` The inputs were not clean: "${worst.name}" holds ${valueText(worst.value)} at ${worst.index}.`
    : ' The inputs were all finite, so this stage makes it. The sanitizer looks for the expression.';
}

/** Tests the setting that accepts them, where both sides hold the same. */
async function matchText(numbers: Numbers): Promise<string | undefined> {
  const { job, totals } = numbers.measurement;
  if (job.rules.matchNonFinite || totals.sum.nonFinite !== totals.sum.nonFiniteRef)
    return undefined;
  if (totals.sum.nonFiniteGot !== totals.sum.nonFiniteRef) return undefined;
  const sample = await numbers.wide();
  const outcome = await judge(numbers, sample, {}, { ...job.pair.limits, nonFinite: 'match' });
  if (outcome.nonFinite > 0) return undefined;
  const effect = outcome.passes
    ? `makes ${scopeText(numbers, sample, outcome)} pass`
    : 'accepts them';
  const setting = numbers.subject.spell({ nonFinite: 'match' });
  return ` The reference holds the same there. If that is meant, "${setting}" ${effect}.`;
}

export const nonFinite: Detector = async ({ numbers, stage, found }) => {
  if (!numbers?.measurement.totals.sum.nonFinite) return undefined;
  if (found.some(({ mendsNonFinite }) => mendsNonFinite)) return undefined;
  const { job, totals, shape } = numbers.measurement;
  const { sum, firstNonFinite: first } = totals;
  const sample = await numbers.wide();
  const places = sample.where((at) => sample.states[at] === ELEMENT_STATE.nonFinite);
  if (places.length === 0 && sample.windows.isWhole) return undefined;
  const place = locate(numbers, sample, places, sum.nonFinite);
  const at = places.find((each) => sample.flat[each] === first);
  const [got, ref] = at === undefined ? [] : [sample.got[at], sample.ref[at]];
  const example =
    got === undefined || ref === undefined
      ? ''
      : ` The first is ${numbers.placeText(first)}: got ${valueText(got)}, expected ${valueText(ref)}.`;
  const extent = extentText(numbers, sum.nonFinite, first, place).replace(
    example && /, first at .*/,
    '',
  );
  const overflows =
    job.pair.got.dtype === 'f16' && Math.abs(ref ?? 0) > F16_LARGEST && Number.isFinite(ref);
  const source =
    sum.nonFiniteGot === 0
      ? ' Only the reference holds them.'
      : overflows
        ? ` That is beyond the range of f16, ${F16_LARGEST}.`
        : ((await matchText(numbers)) ?? (stage ? await inputsText(stage) : ''));
  const coordinate = { kind: 'flat', number: -1, size: numbers.count, stride: 1 } as const;
  return {
    kind: 'non-finite',
    message: `NaN or infinity in ${extent}.${example}${source}`,
    standing: STANDING.observed,
    breadth: 1,
    regions:
      place?.regions ??
      drawRegion({ bands: [{ coordinate, from: first, length: 1 }], joined: 'all' }, shape),
  };
};
