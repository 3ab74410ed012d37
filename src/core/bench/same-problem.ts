import { checkId, type Blueprint } from '../case/blueprint';
import type { Check } from '../case/checks';
import { contentKey, type Value } from '../case/graph';

/** A key of how a value is computed, blind to what the kernels give. */
function recipeKey(value: Value, known = new Map<Value, string>()): string {
  const { source, fromGpu, shape } = value;
  if (!fromGpu) return value.key;
  const key =
    known.get(value) ??
    contentKey(
      source.kind === 'host'
        ? [source.recipe, shape, source.inputs.map((input) => recipeKey(input, known))]
        : [value.name, shape],
    );
  known.set(value, key);
  return key;
}

/** References and limits are not here, since a variant borrows those of the case as written. */
const TERMS: Record<string, (check: Check) => unknown> = {
  'checks another region': ({ target, got }) => [target?.region, target && got.shape],
  'ignores other elements': ({ ignore }) => ignore,
  'tests another condition': ({ test, got }) => test.kind === 'holds' && recipeKey(got),
};

/** How a candidate would escape a check of the case as written, if it would. It may face more. */
export function changeOfProblem(original: Blueprint, candidate: Blueprint): string | undefined {
  const faced = new Map(candidate.checks.map((check) => [checkId(check), check]));
  for (const check of original.checks.filter(({ info }) => !info)) {
    const own = faced.get(checkId(check));
    const change = own
      ? Object.entries(TERMS).find(([, of]) => contentKey(of(own)) !== contentKey(of(check)))?.[0]
      : 'is left out';
    if (change === undefined) continue;
    const step = original.steps > 1 ? ` at step ${check.stage.table.step}` : '';
    return `It changes the problem: the row ${check.stage.spec.name}/${check.name} ${change}${step}.`;
  }
  return undefined;
}
