import { suggestName } from '../nearest-name';
import type { Setting } from '../protocol/run';
import type { Change } from './change';
import type { CaseDocument } from './load';
import type { Place } from './place';

const MAX_COMBINATIONS = 10_000;

export interface ArmPlan {
  /** What rows show, such as `e5m2 BATCH=9 fused`. Unset where the case has one nameless arm. */
  label?: string;
  /** Its key under `arms`. */
  name?: string;
  changes: Change[];
}

/** The params under `each` that take several values, since no change has picked one. */
export const variedParams = ({ spec }: CaseDocument, changes: readonly Change[]): string[] =>
  Object.entries(spec.each ?? {})
    .filter(([, values]) => values.length > 1)
    .map(([name]) => name)
    .filter((name) => !changes.some(({ value }) => value.params?.[name] !== undefined));

/** A word speaks for itself, unless another param takes it too. */
function valueLabel({ spec }: CaseDocument, name: string, value: Setting): string {
  const takers = Object.values(spec.each ?? {}).filter((values) => values.includes(value));
  const isWord = typeof value === 'string' && /^[a-z]/i.test(value) && takers.length === 1;
  return isWord ? value : `${name}=${String(value)}`;
}

/** For each combination of the varied params, the arms that may refer to each other. */
export function planArms(document: CaseDocument, varied: readonly string[]): ArmPlan[][] {
  const { spec, root } = document;
  let combinations: { words: string[]; changes: Change[] }[] = [{ words: [], changes: [] }];
  for (const name of varied) {
    const values = spec.each?.[name] ?? [];
    const place = root.at('each', name);
    if (new Set(values.map(String)).size < values.length)
      throw place.error({ problem: 'it lists a value twice' });
    if (combinations.length * values.length > MAX_COMBINATIONS)
      throw place.error({ expected: `at most ${MAX_COMBINATIONS} combinations` });
    combinations = combinations.flatMap(({ words, changes }) =>
      values.map((value, index) => ({
        words: [...words, valueLabel(document, name, value)],
        changes: [...changes, { value: { params: { [name]: value } }, place: place.at(index) }],
      })),
    );
  }
  const declared = Object.entries(spec.arms ?? {});
  return combinations.map(({ words, changes }) =>
    declared.length === 0
      ? [{ label: words.join(' ') || undefined, changes }]
      : declared.map(([name, value]) => ({
          label: [...words, name].join(' '),
          name,
          changes: [...changes, { value, place: root.at('arms', name) }],
        })),
  );
}

/** Whether a list of `arms` at this place takes in the arm. No list takes in all. */
export function listsArm(
  { spec }: CaseDocument,
  listed: readonly string[] | undefined,
  name: string | undefined,
  place: Place,
): boolean {
  const known = Object.keys(spec.arms ?? {});
  const stray = listed?.find((other) => !known.includes(other));
  if (stray === undefined) return listed?.includes(name ?? '') ?? true;
  throw place
    .at('arms')
    .error({ problem: `there is no arm "${stray}"`, remedy: suggestName(stray, known) });
}
