import { resolve } from 'node:path';
import { fileName, findingsOf, InputError, KernelscopeError } from '../../../core/errors';
import type { ElementValues } from '../../../core/protocol/detail';
import { countOf } from '../../../core/protocol/number-text';
import type { ProbeApi, ProbeRequest, ProbeResult, Trace } from '../../../core/protocol/probe';
import { isFailure } from '../../../core/protocol/result';
import {
  lastPlace,
  shownVisitIds,
  stepperCount,
  valueLabel,
  viewOfResult,
  visitNoun,
  type TraceView,
} from '../../../core/protocol/trace-view';
import type { EngineContext } from '../../engine/context';
import { detailApi } from '../../engine/detail';
import { Runners } from '../../engine/gpu/runners';
import { probeApi } from '../../engine/rewritten/probe';
import { runApi } from '../../engine/run';
import type { CaseFlags } from '../case-flags';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { probeText, type Probed } from '../probe-text';
import { engineFor } from '../remote-flag';

interface Line {
  file?: string;
  line: number;
}

type Iteration = Line & { number: number };

type Target = Pick<ProbeRequest, 'element' | 'invocation' | 'stage' | 'step' | 'arm' | 'pass'>;

interface ProbeFlags extends CaseFlags, Target {
  iteration?: Iteration[];
  plot?: string;
  line?: Line;
  beside?: string;
}

const probing = (context: EngineContext) => ({
  ...runApi(context),
  ...detailApi(context),
  ...probeApi(context, Runners),
});

/** Where the two values do not show why the element fails, it says why. */
function worstText({ state, got, ref }: ElementValues, rowReason?: string): string {
  const held = state === 'unwritten' ? 'unwritten' : got.text;
  const values = `The worst element of the first failure is ${held}, and its reference is ${ref.text}.`;
  if (state === 'readsOutput')
    return `${values} It fails because it changes with what a buffer held before the run.`;
  return held === ref.text && rowReason ? `${values} ${rowReason}` : values;
}

/** The request for the worst element of the first row that fails, and what that element holds. */
async function atFirstFailure(
  api: ReturnType<typeof probing>,
  request: ProbeRequest,
): Promise<{ request: ProbeRequest; remark: string }> {
  const { result, runId } = await api.run(request);
  if (result.verdict === 'error') throw new KernelscopeError(...result.findings);
  const keys = ['stage', 'step', 'arm'] as const;
  for (const [index, row] of result.rows.entries()) {
    if (!isFailure(row) || keys.some((key) => row[key] !== (request[key] ?? row[key]))) continue;
    const worst = (await api.rowDetail({ runId, row: index }))?.worst.at(0);
    if (!worst || row.stage === null) continue;
    const element = { tensor: row.tensor, index: [worst.flat] };
    return {
      request: { ...request, stage: row.stage, step: row.step, arm: row.arm, element },
      remark: worstText(worst, row.reason),
    };
  }
  throw new InputError({ problem: 'No element fails', remedy: 'Give --element or --invocation.' });
}

const isOn = (at: Required<Line>, { file, line }: Line): boolean =>
  at.line === line &&
  (file === undefined || at.file === resolve(file) || fileName(at.file) === file);

function scopeOn({ scopes }: Trace, asked: Line): number {
  const scope = scopes.findIndex((start) => isOn(start, asked));
  if (scope >= 0) return scope;
  throw new InputError({
    problem: `No loop or function of this kernel starts on line ${asked.line}`,
  });
}

function missingVisit(
  trace: Trace,
  asked: Iteration,
  { count, isExact }: { count: number; isExact: boolean },
): InputError {
  const scope = scopeOn(trace, asked);
  const noun = visitNoun(trace, scope);
  const all = trace.scopes[scope].visitCount;
  const counted =
    all > count
      ? `It has ${countOf(count, noun)} within the iterations and calls shown, of ${all} in all. Pick those around it with another --iteration.`
      : `It has ${countOf(count, noun)} in this invocation.`;
  const isLeftOut = asked.number <= (isExact ? count : all);
  const remedy = isLeftOut
    ? 'The trace is full, so later ones are left out.'
    : isExact
      ? counted
      : `It has ${countOf(all, noun)} in all.`;
  const problem = `The ${trace.scopes[scope].kind} on line ${asked.line} has no ${noun} ${asked.number} to show`;
  return new InputError({ problem, remedy });
}

/** A view settles for the nearest iteration, as a slider needs. A flag gets the one it names, or an error. */
function viewAt(result: ProbeResult, trace: Trace, iterations: Iteration[] = []): TraceView {
  const byScope = new Map(iterations.map((asked) => [scopeOn(trace, asked), asked]));
  const choices = Object.fromEntries(
    [...byScope].map(([scope, { number }]) => [scope, number - 1]),
  );
  const view = viewOfResult(result, trace, choices);
  for (const [scope, asked] of byScope) {
    const stepper = view.steppers.find((it) => it.scope === scope);
    const shown = stepper ? stepperCount(trace, stepper) : { count: 0, isExact: !trace.truncated };
    if (!('number' in shown) || shown.number !== asked.number)
      throw missingVisit(trace, asked, shown);
  }
  return view;
}

async function probeOne(api: ProbeApi, request: ProbeRequest, flags: ProbeFlags): Promise<Probed> {
  const result = await api.probe(request);
  const { trace, stage, pass } = result;
  if (!trace) return { result };
  const view = viewAt(result, trace, flags.iteration);
  if (flags.plot === undefined) return { result, view };
  const { file, line } = flags.line ?? lastPlace(result, trace);
  const known = trace.sites.find(
    (site) => file !== undefined && isOn(site, { file, line: site.line }),
  );
  const plot = await api.plot({
    ...request,
    stage,
    pass,
    invocation: trace.invocation.global,
    subject: { expression: flags.plot, file: known?.file ?? file, line },
    visitIds: shownVisitIds(trace, view),
  });
  return { result, view, plot };
}

function toJson({
  result,
  view,
  plot,
}: Probed): ProbeResult & Pick<Probed, 'plot'> & { values: object[] } {
  const { trace } = result;
  const values = (view?.values ?? []).map((value) => {
    const { file, line, column } = (trace as Trace).sites[value.site];
    const name = valueLabel(trace as Trace, value);
    const { text, before, isPoison, wasPoison } = value;
    return { file, line, column, name, value: text, before, isPoison, wasPoison };
  });
  return { ...result, values, plot };
}

const probe: CommandAction<ProbeFlags> = async (context, [path], flags) => {
  const { element, invocation, stage, step, arm, pass } = flags;
  if (flags.line && flags.plot === undefined)
    throw new InputError({ problem: '--line needs --plot' });
  const asked = { ...caseRequest(path, flags), element, invocation, stage, step, arm, pass };
  const api = await engineFor(context, flags, probing);
  const { request, remark } =
    (element ?? invocation) ? { request: asked, remark: '' } : await atFirstFailure(api, asked);
  const sides = [await probeOne(api, request, flags)];
  if (flags.beside !== undefined) {
    const [{ result }] = sides;
    const swap = { stage: result.stage, pass: result.pass, shader: resolve(flags.beside) };
    const other = {
      ...request,
      stage: request.stage ?? result.stage,
      variant: { ...request.variant, swap },
    };
    // Lines are those of A, and so may be the names in the expression.
    const unplotted = async (error: unknown): Promise<Probed> => {
      const probed = await probeOne(api, other, {});
      probed.result.findings.push(...findingsOf(error));
      return probed;
    };
    sides.push(await probeOne(api, other, { plot: flags.plot }).catch(unplotted));
  }
  const [own, beside] = sides.map(toJson);
  return {
    exitCode: EXIT_CODES.pass,
    json: { version: 1, ...own, beside },
    text: () => [remark, probeText(sides)].filter(Boolean).join('\n'),
  };
};

export default probe;
