import { fileName } from '../errors';
import { invocationText } from './invocation-text';
import type { Plot, ProbeResult, ProbeValue, SourcePosition, Trace, Writer } from './probe';

/** Which iteration or call of a scope is shown, among those within the visits shown around it. */
export interface Stepper {
  scope: number;
  /** Indices into `Trace.visits`. */
  visits: number[];
  shown: number;
}

export interface TraceView {
  steppers: Stepper[];
  /** In the order of the source. */
  values: ProbeValue[];
}

/** By scope: which of its iterations or calls to show, counted from 0. */
export type Choices = Partial<Record<number, number>>;

function stepThrough(trace: Trace, choose: (scope: number, visits: number[]) => number): Stepper[] {
  const children = new Map<number, number[]>();
  const inner = trace.scopes.map(() => new Set<number>());
  for (const [index, { parent, scope }] of trace.visits.entries()) {
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(index);
    if (parent >= 0) inner[trace.visits[parent].scope].add(scope);
  }
  // A helper may be called from several scopes, and all of those must be settled before it is.
  const order = new Set<number>();
  const follow = (scope: number): void => {
    if (order.has(scope)) return;
    inner[scope].forEach(follow);
    order.add(scope);
  };
  if (trace.visits.length > 0) follow(trace.visits[0].scope);

  const steppers: Stepper[] = [];
  const shownVisits = [-1];
  for (const scope of [...order].reverse()) {
    const visits = shownVisits
      .flatMap((parent) => children.get(parent) ?? [])
      .filter((index) => trace.visits[index].scope === scope)
      .sort((a, b) => a - b);
    if (visits.length === 0) continue;
    const shown = Math.max(0, Math.min(choose(scope, visits), visits.length - 1));
    steppers.push({ scope, visits, shown });
    shownVisits.push(visits[shown]);
  }
  return steppers;
}

/** The choices that bring a store into view. */
function choicesFor(trace: Trace, { visitId }: Writer): Choices {
  const path = new Set<number>();
  let index = trace.visits.findLastIndex(({ id }) => id === visitId);
  for (; index >= 0; index = trace.visits[index].parent) path.add(index);
  const steppers = stepThrough(trace, (_, visits) => visits.findIndex((visit) => path.has(visit)));
  return Object.fromEntries(steppers.map(({ scope, shown }) => [scope, shown]));
}

export const storeBy = (
  { writers }: Pick<ProbeResult, 'writers'>,
  { invocation }: Pick<Trace, 'invocation'>,
): Writer | undefined =>
  writers.find((writer) => writer.invocation.global.join() === invocation.global.join());

const inSource = (a: SourcePosition, b: SourcePosition): number =>
  a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column;

/** One value at most for each site: that of the chosen iterations and calls, or else of those that led to the store. */
export function viewOfResult(result: ProbeResult, trace: Trace, chosen: Choices = {}): TraceView {
  const store = storeBy(result, trace);
  const choices = { ...(store && choicesFor(trace, store)), ...chosen };
  const steppers = stepThrough(trace, (scope) => choices[scope] ?? 0);
  const shown = new Set(steppers.map((stepper) => stepper.visits[stepper.shown]));
  return {
    steppers: steppers.sort((a, b) => inSource(trace.scopes[a.scope], trace.scopes[b.scope])),
    values: trace.values
      .filter(({ visit }) => shown.has(visit))
      .sort((a, b) => inSource(trace.sites[a.site], trace.sites[b.site])),
  };
}

export const shownVisitIds = (trace: Trace, { steppers }: TraceView): Record<number, number> =>
  Object.fromEntries(
    steppers.map(({ scope, visits, shown }) => [scope, trace.visits[visits[shown]].id]),
  );

export const valueLabel = ({ sites }: Trace, { site, target }: ProbeValue): string =>
  (sites[site].isUpdate ? 'next ' : '') + (target ?? sites[site].label);

export function shownValue({ text, before, isPoison, wasPoison }: ProbeValue): string {
  const isScalar = /^[-\d]/.test(text);
  const remarks = [
    isPoison && `${isScalar ? '' : 'has '}the poison value`,
    before === text && 'unchanged',
    before !== undefined &&
      before !== text &&
      `was ${before}${wasPoison ? ', the poison value' : ''}`,
  ].filter(Boolean);
  return remarks.length > 0 ? `${text} (${remarks.join(', ')})` : text;
}

export function visitNoun({ scopes }: Trace, scope: number): string {
  if (scopes[scope].countsChecks) return 'check';
  return scopes[scope].kind === 'loop' ? 'iteration' : 'call';
}

/**
 * Which iteration or call is shown, from 1, and of how many. Where the trace is full, `count` may be
 * only the least that there are, and a late call has no number.
 */
export function stepperCount(
  trace: Trace,
  { scope, visits, shown }: Stepper,
): { number?: number; count: number; isExact: boolean } {
  const { parent, lateNumber } = trace.visits[visits[shown]];
  const { kind, visitCount } = trace.scopes[scope];
  const isWhole =
    !trace.truncated || visitCount === trace.visits.filter((it) => it.scope === scope).length;
  if (kind === 'function') {
    const number = lateNumber === undefined || isWhole ? shown + 1 : undefined;
    return { number, count: visits.length, isExact: isWhole };
  }
  const { cut } = trace.visits[parent];
  const count = cut?.[scope];
  const isExact = isWhole || !cut || count !== undefined;
  return { number: (lateNumber ?? shown) + 1, count: count ?? visits.length, isExact };
}

/** Those that have more than one iteration or call. */
export const repeatedSteppers = (trace: Trace, { steppers }: TraceView): Stepper[] =>
  steppers.filter((stepper) => stepperCount(trace, stepper).count > 1);

/** A loop plainly starts anew each time, but a function's calls would be taken for all of them. */
export function stepperText(trace: Trace, stepper: Stepper): string {
  const { number, count, isExact } = stepperCount(trace, stepper);
  const { kind, visitCount } = trace.scopes[stepper.scope];
  if (number === undefined) return `a later call (${visitCount} in all)`;
  const text = `${visitNoun(trace, stepper.scope)} ${number} of ${count}${isExact ? '' : '+'}`;
  return kind === 'function' && visitCount > count ? `${text} here (${visitCount} in all)` : text;
}

export interface LineValues {
  file: string;
  line: number;
  parts: string[];
  /** The traced invocation wrote the element here. */
  isStore: boolean;
}

/** What stands beside each line of the source. */
export function lineValues(result: ProbeResult, trace: Trace, view: TraceView): LineValues[] {
  const parts = [
    ...repeatedSteppers(trace, view).map((stepper) => ({
      ...trace.scopes[stepper.scope],
      column: 0,
      text: stepperText(trace, stepper),
    })),
    ...view.values.map((value) => ({
      ...trace.sites[value.site],
      text: `${valueLabel(trace, value)} = ${shownValue(value)}`,
    })),
  ].sort(inSource);
  const store = storeBy(result, trace);
  const lines: LineValues[] = [];
  for (const { file, line, text } of parts) {
    const last = lines.at(-1);
    if (last?.file === file && last.line === line) last.parts.push(text);
    else
      lines.push({
        file,
        line,
        parts: [text],
        isStore: store?.file === file && store.line === line,
      });
  }
  return lines;
}

/** Where an expression sees the most: at the store, or else at the entry point's last value. */
export function lastPlace(result: ProbeResult, trace: Trace): SourcePosition {
  const last = trace.values.findLast(({ visit }) => visit === 0);
  return storeBy(result, trace) ?? (last ? trace.sites[last.site] : trace.scopes[0]);
}

const MOMENTS = {
  at: 'at',
  before: 'before',
  within: 'as the iteration starts at',
  after: 'after',
};

/** Such as `after pool.wgsl:12`. */
export const plotPlaceText = ({ moment, file, line }: Plot): string =>
  `${MOMENTS[moment]} ${fileName(file)}:${line}`;

/** Who wrote the element, in a sentence or two. Only a value that stayed shows who was last. */
export function writerText(result: ProbeResult): string {
  const { element = 'it', holds, writers } = result;
  const namesOf = (some: Writer[]): string[] => [
    ...new Set(some.map(({ invocation }) => invocationText(invocation, result))),
  ];
  const rest = (names: string[]): string => names[1] + (names.length > 2 ? ' and others' : '');
  const names = namesOf(writers);
  const nobody = `No invocation of ${result.isOnePass ? `pass ${result.pass}` : 'this stage'}`;
  if (names.length === 0) return `${nobody} wrote ${element}.`;
  const [{ stored, stayed, outOfBounds, changedNothing }] = writers;
  if (changedNothing)
    return `${nobody} changed ${element}. An atomic of invocation ${names[0]} left it as it was.`;
  const wrote = `Invocation ${names[0]} wrote ${element}`;
  const unordered =
    names.length > 1 ? `, as did ${rest(names)}. Which was last is not known.` : '.';
  if (stayed === undefined) return wrote + unordered;
  if (!stayed)
    return `${wrote}${unordered} It stored ${String(stored)} in the probe's run, but the element holds ${String(holds)}.`;
  const how = outOfBounds ? ' Its store is out of bounds, and the adapter moved it there.' : '';
  if (names.length === 1) return `${wrote}.${how}`;
  const equals = namesOf(writers.filter((writer) => writer.stayed));
  return equals.length > 1
    ? `${wrote}, and ${rest(equals)} stored the same value.${how}`
    : `${wrote} last, after ${rest(names)}.${how}`;
}
