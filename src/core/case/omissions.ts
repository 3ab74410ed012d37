import type { Finding } from '../protocol/result';
import type { Setting } from '../protocol/run';
import type { Change } from './change';
import type { Check } from './checks';
import type { Scope } from './expression';
import type { CaseDocument } from './load';
import type { Place } from './place';
import { withValues } from './requirements';
import type { ExpectationSpec, StageSpec } from './schema/stage';
import type { StageRun } from './stage';
import type { TensorTable } from './tensor-table';

const MAX_NAMED_ARMS = 4;

type Conditional = Pick<ExpectationSpec, 'when' | 'arms' | 'skipped'>;

const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const referredArms = ({ ref, differs, oneOf = {} }: ExpectationSpec): string[] =>
  [ref, differs, ...Object.values(oneOf)].flatMap((other) =>
    typeof other === 'object' ? (other.arm ?? []) : [],
  );

const NOWHERE = {
  stage: 'at no step and in no arm',
  row: 'nowhere that its stage runs',
  rival: 'nowhere that a stage runs',
  refusal: 'nowhere that a stage runs',
};

function armList(arms: readonly string[]): string {
  const named = arms.slice(0, MAX_NAMED_ARMS).map((arm) => `"${arm}"`);
  const more = arms.length > named.length ? ` and ${arms.length - named.length} more` : '';
  return `the ${arms.length > 1 ? 'arms' : 'arm'} ${named.join(', ')}${more}`;
}

/** Whether the `when` of a rival or a refusal holds at some step of some arm. */
export const holdsInSome = (
  tables: readonly TensorTable[],
  { when = true }: Conditional,
  place: Place,
): boolean => tables.some(({ scope }) => place.at('when').number(when, scope));

/**
 * What a build has left out at every step and in every arm. That is an error where no param could
 * bring it in, and otherwise a note.
 */
export class Omissions {
  readonly #applied = new Map<number, Set<string>>();

  /** `scope` is that of any arm. */
  constructor(
    readonly document: CaseDocument,
    readonly changes: readonly Change[],
    readonly scope: Scope,
  ) {}

  /** The stage runs, and these of its rows apply. */
  add({ index }: StageRun, rows: readonly string[]): void {
    const known = this.#applied.get(index) ?? new Set();
    for (const row of rows) known.add(row);
    this.#applied.set(index, known);
  }

  /** `arms` are the labels of all that were planned. */
  notes(stages: readonly StageRun[], checks: readonly Check[], arms: readonly string[]): Finding[] {
    const { spec, root } = this.document;
    const notes = spec.stages.flatMap((stage, index) =>
      this.#ofStage(stage, root.at('stages', index), this.#applied.get(index)),
    );
    // A case that checks nothing at all fails for that.
    const checksNothing = checks.every(({ info }) => info);
    return checksNothing ? notes : [...notes, ...this.#ofArms(stages, checks, arms)];
  }

  /** `tables` are those of every step and arm, whether or not a stage runs there. */
  challengeNotes(stages: readonly StageRun[], tables: readonly TensorTable[]): Finding[] {
    const { spec, root } = this.document;
    const running = stages.map(({ table }) => table);
    return (['rival', 'refusal'] as const).flatMap((kind) =>
      Object.entries<Conditional>(spec[`${kind}s`] ?? {}).flatMap(([name, { when, skipped }]) => {
        const place = root.at(`${kind}s`, name);
        if (when === undefined || holdsInSome(running, { when }, place)) return [];
        const isFixed = this.#isFixed({ when }, place) && !holdsInSome(tables, { when }, place);
        const reason = this.#reason(kind, { when, skipped }, place, isFixed);
        const message = `The ${kind} "${name}" is skipped: ${reason}.`;
        return { kind: 'note', message, ...place.at('when').location() };
      }),
    );
  }

  #ofStage(stage: StageSpec, place: Place, applied: ReadonlySet<string> | undefined): Finding[] {
    const note = (message: string, at: Place): Finding[] => [
      { kind: 'note', message, stage: stage.name, ...at.at('when').location() },
    ];
    if (!applied) {
      const reason = this.#reason('stage', stage, place, this.#isFixed(stage, place));
      // The stage's own reason is reported wherever it is skipped.
      if (stage.skipped !== undefined) return [];
      return note(`Stage "${stage.name}" is skipped: ${reason}.`, place);
    }
    return Object.entries(stage.expect ?? {}).flatMap(([name, row]) => {
      if (applied.has(name)) return [];
      // Stages may share rows through an anchor, and each then takes those that suit it.
      const sharers = this.document.spec.stages.filter(
        ({ expect }, index) => this.#applied.get(index)?.has(name) && isEqual(expect?.[name], row),
      );
      if (sharers.some(({ expect }) => isEqual(expect, stage.expect))) return [];
      const at = place.at('expect', name);
      const isFixed = sharers.length === 0 && this.#isFixed(stage, place) && this.#isFixed(row, at);
      const reason = this.#reason('row', row, at, isFixed);
      return note(`Row "${stage.name}/${name}" is skipped: ${reason}.`, at);
    });
  }

  /** Why it never applies. Throws where that cannot be meant. */
  #reason(
    kind: keyof typeof NOWHERE,
    { when, arms, skipped }: Conditional,
    place: Place,
    isFixed: boolean,
  ): string {
    if (arms?.length === 0)
      throw place.at('arms').error({ problem: `it lists no arm, so the ${kind} never applies` });
    if (skipped !== undefined) return withValues(skipped, this.scope);
    const reason =
      when === undefined
        ? 'none of its arms runs its stage'
        : `"${String(when)}" holds ${NOWHERE[kind]}`;
    if (!isFixed) return `with these params, ${reason}`;
    throw place.at(when === undefined ? 'arms' : 'when').error({
      problem: `the ${kind} never applies, since ${reason}`,
      remedy: `${String(when).includes('step') ? 'Steps count from 0. ' : ''}If that is meant, give the reason under "skipped".`,
    });
  }

  /** Whether this build has tried the condition on all the values that the case gives it. */
  #isFixed({ when = true }: Conditional, place: Place): boolean {
    return this.#readsOnly(when, place, (name) =>
      name === 'step'
        ? this.#readsOnly(this.document.spec.steps ?? 1, place, () => false)
        : this.#takesOwnValues(name),
    );
  }

  #readsOnly(setting: Setting, place: Place, isFixed: (name: string) => boolean): boolean {
    const { scope } = this;
    const loose: string[] = [];
    place.numberOrText(String(setting), {
      names: () => [],
      value(name) {
        if (!isFixed(name)) loose.push(name);
        return scope.value(name);
      },
      tensor(name) {
        loose.push(name);
        return scope.tensor(name);
      },
    });
    return loose.length === 0;
  }

  /** Whether the param is under `each` with plain values, and nothing else gives it one. */
  #takesOwnValues(name: string): boolean {
    const { each = {}, arms = {}, rivals = {}, refusals = {} } = this.document.spec;
    const setters = [
      ...this.changes.map(({ value }) => value),
      ...[arms, rivals, refusals].flatMap((group) => Object.values<Change['value']>(group)),
    ];
    const isPlain = (value: Setting): boolean =>
      typeof value !== 'string' || (/^\w+$/.test(value) && this.scope.value(value) === undefined);
    return (
      Object.hasOwn(each, name) &&
      each[name].every(isPlain) &&
      setters.every(({ params }) => params?.[name] === undefined)
    );
  }

  #ofArms(
    stages: readonly StageRun[],
    checks: readonly Check[],
    planned: readonly string[],
  ): Finding[] {
    const { spec, root } = this.document;
    const rows = spec.stages.flatMap((stage) =>
      Object.values(stage.expect ?? {}).map((row) => ({ stage, row })),
    );
    // An arm that others are held to needs no row of its own.
    const references = new Set(rows.flatMap(({ row }) => referredArms(row)));
    for (const name of Object.keys(spec.arms ?? {})) {
      const lists = ({ arms }: Conditional): boolean => arms?.includes(name) ?? true;
      if (references.has(name) || rows.some(({ stage, row }) => lists(stage) && lists(row)))
        continue;
      throw root.at('arms', name).error({
        problem: 'no row applies to this arm, so it would pass whatever it computes',
        remedy: 'Add it to the "arms" of a row.',
      });
    }
    const unchecked = new Set(
      stages.flatMap(({ context: { arm, armName = '' } }) =>
        references.has(armName) ? [] : (arm ?? []),
      ),
    );
    for (const { stage, info } of checks) if (!info) unchecked.delete(stage.context.arm ?? '');
    // No error, since `when` is the only way to leave a combination of `each` out.
    const running = new Set(stages.map(({ context }) => context.arm));
    const empty = planned.filter((arm) => !running.has(arm));
    const location = root.at(spec.arms ? 'arms' : 'each').location();
    const note = (lack: string, arms: readonly string[]): Finding[] =>
      arms.length > 0 ? [{ kind: 'note', message: `${lack} ${armList(arms)}.`, ...location }] : [];
    return [...note('No stage runs in', empty), ...note('No row checks', [...unchecked])];
  }
}
