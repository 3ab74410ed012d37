import { countOf, figureText } from '../../protocol/number-text';
import { locate } from '../regions';
import { STANDING, type Detector } from '../subject';

const CLAIM = 'Identical runs give different bits';
const ADVICE = 'Look for a race, or for atomics whose order matters.';

export const nondeterministic: Detector = async ({ numbers, stage }) => {
  if (!stage?.reruns) return undefined;
  const cause = { kind: 'nondeterministic', standing: STANDING.observed } as const;
  const plain = { ...cause, message: `${CLAIM}. ${ADVICE}` };
  const [first, second] = stage.reruns;
  if (!numbers || !second) return plain;
  const sample = await numbers.wide();
  const [one, other] = [await sample.valuesOf(first), await sample.valuesOf(second)];
  const differing = sample.where((at) => sample.isLive[at] > 0 && one[at] !== other[at]);
  if (differing.length === 0) return plain;
  const largest = differing.reduce((most, at) => Math.max(most, Math.abs(one[at] - other[at])), 0);
  const place = locate(numbers, sample, differing);
  const count = `${sample.windows.isWhole ? '' : 'at least '}${countOf(differing.length, 'value')}`;
  return {
    ...cause,
    message: `${CLAIM}: two of them differ in ${count}, by up to ${figureText(largest)}${place ? `, only in ${place.text}` : ''}. ${ADVICE}`,
    regions: place?.regions,
  };
};
