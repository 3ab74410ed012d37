import type { Finding } from '../protocol/result';
import { valuesOf, type Check } from './checks';
import type { ArmPlan } from './arms';
import type { Blueprint } from './blueprint';
import { contentKey } from './graph';
import type { Loaded } from './load';
import type { Place } from './place';
import { matchesIn, WORD_OF_A_VALUE, wordsOf } from './unused-overrides';
import { workKey } from './work-key';

type Built = Pick<Blueprint, 'stages' | 'checks' | 'varied' | 'paramsRead' | 'skipped'>;

function rowKey(check: Check): unknown {
  const { stage, name, test, ignore } = check;
  const terms = test.kind === 'matches' ? [test.limits, test.nanAt] : [];
  return [stage.table.step, stage.index, name, ignore, terms, valuesOf(check).map(workKey)];
}

/** By label, a key of all that an arm runs and checks. One that does neither has none. */
function workOfArms({ stages, checks }: Built): Map<string | undefined, string> {
  const parts = new Map<string | undefined, unknown[]>();
  function add(arm: string | undefined, part: unknown): void {
    if (!parts.get(arm)?.push(part)) parts.set(arm, [part]);
  }
  for (const { context, table, index, launch } of stages)
    if (launch) add(context.arm, [table.step, index, workKey(launch)]);
  for (const check of checks) add(check.stage.context.arm, rowKey(check));
  return new Map([...parts].map(([arm, work]) => [arm, contentKey(work)]));
}

/** The first two choices whose arms do the same work in every combination with the rest. */
function twinsAmong(
  plans: readonly ArmPlan[],
  work: ReadonlyMap<string | undefined, string>,
  choiceOf: (plan: ArmPlan) => string,
): [earlier: string, later: string] | undefined {
  const keys = new Map<string, string>();
  for (const plan of plans)
    keys.set(choiceOf(plan), `${keys.get(choiceOf(plan)) ?? ''} ${work.get(plan.label) ?? ''}`);
  const choices = new Map<string, string>();
  for (const [choice, key] of keys) {
    if (key.trim() === '') continue;
    const earlier = choices.get(key);
    if (earlier !== undefined) return [earlier, choice];
    choices.set(key, choice);
  }
  return undefined;
}

function refuseUnreadParams({ spec, root }: Loaded, { varied, paramsRead }: Built): void {
  const unread = varied.filter((name) => !paramsRead.has(name));
  if (unread.length === 0) return;
  // What is skipped with these params may read it with others.
  const words = wordsOf(spec);
  const name = unread.find((other) => !words.includes(other));
  if (name === undefined) return;
  throw root.at('each', name).error({
    problem: 'its values change nothing, since nothing that runs or is checked reads it',
    remedy: `A kernel sees a param only where it is handed on, as by "defines: { ${name}: ${name} }".`,
  });
}

function refuseStrayDefines({ spec, root, host }: Loaded, { stages }: Built): void {
  const defines = Object.entries(spec.arms ?? {}).flatMap(([arm, change]) =>
    [
      { fields: change, path: [] },
      ...Object.entries(change.stages ?? {}).map(([stage, fields]) => ({
        fields,
        path: ['stages', stage],
      })),
    ].flatMap(({ fields, path }) =>
      Object.keys(fields.defines ?? {}).map((name) => ({
        name,
        place: root.at('arms', arm, ...path, 'defines', name),
      })),
    ),
  );
  if (defines.length === 0) return;
  const readers = new Set(stages.map(({ context }) => context.shaders));
  const files = new Set([...readers].flatMap((shaders) => shaders.files));
  const text = [...files].map((file) => host.readText(file)).join('\n');
  const words = new Set([
    ...(text.match(/\p{XID_Continue}+/gu) ?? []),
    ...wordsOf(spec),
    ...JSON.stringify(Object.values(spec.arms ?? {}).map(({ edit }) => edit)).split(/\\.|\W/),
  ]);
  const stray = defines.find(({ name }) => !words.has(name));
  if (!stray) return;
  throw stray.place.error({
    problem: `the define "${stray.name}" changes nothing, since neither a kernel nor the case names it`,
  });
}

function twins({ spec, root }: Loaded, plans: readonly ArmPlan[], built: Built): [Place, string][] {
  if (plans.length < 2) return [];
  const work = workOfArms(built);
  const found: [Place, string][] = [];
  const arms = twinsAmong(plans, work, ({ name = '' }) => name);
  if (arms) {
    const problem = `the arm "${arms[1]}" runs and checks just what "${arms[0]}" does`;
    found.push([root.at('arms', arms[1]), problem]);
  }
  // A param may be there to pick stages and rows, or for what is worked out after the plan.
  const conditions = spec.stages.flatMap(({ when, expect = {} }) => [
    when,
    ...Object.values(expect).map((row) => row.when),
  ]);
  const picking = matchesIn([conditions, spec.rivals, spec.refusals], WORD_OF_A_VALUE);
  for (const [at, name] of built.varied.entries()) {
    const valueOf = ({ changes }: ArmPlan): string => String(changes[at].value.params?.[name]);
    const values = picking.includes(name) ? undefined : twinsAmong(plans, work, valueOf);
    if (!values) continue;
    const problem = `${name} = ${values[1]} runs and checks just what ${name} = ${values[0]} does`;
    found.push([root.at('each', name), problem]);
  }
  return found;
}

/**
 * Arms and values of `each` that change nothing must not read as evidence. Twins are vacuous in
 * the case as it is written, and get a note where a request or a skipped stage may be the reason.
 */
export function idleArmNotes(
  loaded: Loaded,
  plans: readonly ArmPlan[],
  built: Built,
  isAsWritten: boolean,
): Finding[] {
  refuseUnreadParams(loaded, built);
  const runsAll = built.skipped.length === 0;
  if (runsAll) refuseStrayDefines(loaded, built);
  return twins(loaded, plans, built).map(([place, problem]) => {
    const [kind, message] =
      isAsWritten && runsAll
        ? ([
            'vacuous',
            `Here ${problem}. Make it reach a kernel, an input or a row, or drop it.`,
          ] as const)
        : (['note', `In this run, ${problem}.`] as const);
    return { kind, message, ...place.location() };
  });
}
