import { invocationText } from './invocation-text';
import type { ProbeResult, ProbeValue, SourcePosition, Trace, Writer } from './probe';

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

const storeBy = ({ writers }: ProbeResult, { invocation }: Trace): Writer | undefined =>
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
  target ?? sites[site].label;

/** How often the trace has a loop iterate or a function called, wherever that was. */
export const visitCount = ({ visits }: Trace, scope: number): number =>
  visits.filter((visit) => visit.scope === scope).length;

export const visitNoun = ({ scopes }: Trace, scope: number): string =>
  scopes[scope].kind === 'loop' ? 'iteration' : 'call';

/** A loop plainly starts anew each time, but a function's calls would be taken for all of them. */
export function stepperText(trace: Trace, { scope, visits, shown }: Stepper): string {
  const text = `${visitNoun(trace, scope)} ${shown + 1} of ${visits.length}`;
  const all = trace.scopes[scope].kind === 'loop' ? visits.length : visitCount(trace, scope);
  return all > visits.length ? `${text} here (${all}${trace.truncated ? '+' : ''} in all)` : text;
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
    ...view.steppers
      .filter(({ visits }) => visits.length > 1)
      .map((stepper) => ({
        ...trace.scopes[stepper.scope],
        column: 0,
        text: stepperText(trace, stepper),
      })),
    ...view.values.map((value) => ({
      ...trace.sites[value.site],
      text: `${valueLabel(trace, value)} = ${value.text}`,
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

/** Who wrote the element, in a sentence or two. */
export function writerText(result: ProbeResult): string {
  const { element = 'it', writers } = result;
  const names = [...new Set(writers.map(({ invocation }) => invocationText(invocation, result)))];
  if (names.length === 0) return `No invocation of this stage wrote ${element}.`;
  if (names.length === 1) return `Invocation ${names[0]} wrote ${element}.`;
  const more = names.length > 2 ? ' and others' : '';
  return `Invocation ${names[0]} wrote ${element} last, after ${names[1]}${more}.`;
}
