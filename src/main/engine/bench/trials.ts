import { timedStages, type LaunchedStage } from '../../../core/bench/subjects';
import type { Blueprint } from '../../../core/case/blueprint';
import type { Change } from '../../../core/case/change';
import { InputError } from '../../../core/errors';
import type { BenchRequest, Conditions } from '../../../core/protocol/bench';
import {
  errorResult,
  isFailure,
  type Finding,
  type Result,
  type Row,
} from '../../../core/protocol/result';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import { sanitizeBlueprint, withSanitizerReport } from '../rewritten/sanitizer';
import type { Evaluation } from '../run/evaluation';
import { Session } from '../run/session';
import { decide, type Decision } from '../run/verdict';
import { DEFAULT_TIMING } from './timing';

export interface Trial {
  result: Result;
  /** Unset where the kernels have not earned a time. */
  stages?: LaunchedStage[];
}

const note = (message: string): Finding => ({ kind: 'note', message });

const UNCHECKED: Result = {
  ...errorResult([
    { kind: 'vacuous', message: 'No numbers were checked. The kernels may be wrong.' },
  ]),
  verdict: 'fail',
};

/** A side that is the case's own reference is right by definition. */
function asReference({ result, pairs }: Decision): Result {
  const isOwn = (row: Row, at: number): boolean =>
    row.verdict === 'vacuous' && pairs[at]?.sameSource === true;
  const rows = result.rows.map((row, at): Row =>
    isOwn(row, at) ? { ...row, verdict: 'info' } : row,
  );
  const findings = result.findings.filter(
    ({ row }) => row === undefined || rows[row] === result.rows[row],
  );
  const isRest = !rows.some(isFailure) && !findings.some(({ kind }) => kind === 'vacuous');
  return isRest && result.rows.some(isOwn)
    ? { ...result, verdict: 'pass', rows, firstFailure: null, findings }
    : result;
}

/** Decides which versions of a case's kernels may be timed. */
export class Trials {
  /** With clamping and zeroing: references, rivals and the sanitizer always run here. */
  readonly session: Session;
  readonly #native?: Session;

  constructor(
    readonly context: EngineContext,
    readonly request: BenchRequest,
    signal: AbortSignal,
  ) {
    const { native, ...adapter } = request.adapter ?? {};
    this.session = new Session(context, { ...request, adapter }, signal);
    this.#native = native ? new Session(context, request, signal) : undefined;
    for (const setting of [adapter, request.adapter ?? {}])
      context.service(Runners).warmUp(setting);
  }

  conditions(blueprint?: Blueprint): Conditions {
    const { cache = DEFAULT_TIMING.cache, unchecked } = this.request;
    const params = blueprint?.params.all() ?? {};
    return { mode: this.#native ? 'native' : 'robust', cache, checked: !unchecked, params };
  }

  /** The kernels as the request has them, or with these changes. The references stay as they are. */
  async trial(evaluation: Evaluation, change?: Change['value']): Promise<Trial> {
    const { session, request } = this;
    const { root } = await session.loaded();
    const { tensors: _, ...asked } = request.variant ?? {};
    const changes = [{ value: change ?? asked, place: root }];
    const original = await session.original();
    const robust = await (change ? session.variantOf(change, original) : session.blueprint());
    const judge = async (blueprint: Blueprint): Promise<Result> => {
      if (request.unchecked) return UNCHECKED;
      const decision = await decide(session, blueprint, evaluation);
      return change && change === request.against ? asReference(decision) : decision.result;
    };
    const cleared = (result: Result, blueprint: Blueprint): Trial =>
      request.unchecked || result.verdict === 'pass'
        ? { result, stages: this.#stagesOf(blueprint) }
        : { result };

    const plain = cleared(await judge(robust), robust);
    if (!this.#native || !plain.stages) return plain;

    const report = await sanitizeBlueprint(robust, evaluation);
    if (report.verdict !== 'pass' || report.findings.some(({ kind }) => kind === 'uninitialized')) {
      const why = note(
        'The native mode needs a clean sanitizer run, with no read of unwritten memory.',
      );
      const verdict = report.verdict === 'error' ? 'error' : 'fail';
      return {
        result: withSanitizerReport(plain.result, { verdict, findings: [...report.findings, why] }),
      };
    }
    const native = await this.#native.build(changes, original);
    const result = await judge(native);
    if (result.verdict === 'pass' || request.unchecked) {
      return cleared(withSanitizerReport(plain.result, report), native);
    }
    const why = note('It passes with bounds clamping and workgroup zeroing, and fails without.');
    return { result: { ...result, findings: [...result.findings, why] } };
  }

  #stagesOf(blueprint: Blueprint): LaunchedStage[] {
    const { step = 0, case: file } = this.request;
    const stages = timedStages(blueprint, step);
    if (stages.length > 0) return stages;
    throw new InputError({
      file,
      problem: `no kernel runs${step > 0 ? ` at step ${step} or later` : ''}`,
    });
  }
}
