import type { Blueprint } from '../../../core/case/blueprint';
import { findingsOf } from '../../../core/errors';
import { errorResult, type Result } from '../../../core/protocol/result';
import type { RunReport, RunRequest } from '../../../core/protocol/run';
import type { EngineContext } from '../context';
import { splitReference } from '../files';
import { Runners } from '../gpu/runners';
import type { RunInputs } from '../kept-results';
import { Interruption } from '../lanes';
import type { Evaluation } from './evaluation';
import type { JudgedRow } from './explain';
import { UntrustedModule } from './host';
import { outlineOf } from './outline';
import { Session } from './session';
import { decide } from './verdict';

const inputsOf = ({ request, host }: Session): RunInputs => ({
  casePath: request.case,
  named: Object.values(request.variant?.tensors ?? {}).map((file) => splitReference(file).path),
  texts: new Map(host.paths.map((path) => [path, host.readText(path) ?? ''])),
  files: host.sources,
});

/** A report, with what stands behind its rows where the case could run. */
export interface SessionRun {
  report: RunReport;
  judged: JudgedRow[];
  evaluation?: Evaluation;
}

/** Never rejects: a case that cannot run gives an error result. */
export async function runSession(session: Session): Promise<SessionRun> {
  const { context, request } = session;
  const { signal } = session.deadline;
  const startedAt = performance.now();
  context.service(Runners).warmUp(session.adapter);
  let blueprint: Blueprint | undefined;
  const report = (result: Result, runId: string): RunReport => ({
    runId,
    result,
    outline: outlineOf(session, blueprint),
    elapsedMs: performance.now() - startedAt,
  });
  try {
    blueprint = await session.blueprint();
    const evaluation = session.evaluation();
    const { result: plain, pairs, judged } = await decide(session, blueprint, evaluation);
    session.refuseUnreadTexts(plain);
    let result = plain;
    if (request.sanitize) {
      const { sanitizeBlueprint, withSanitizerReport } = await import('../rewritten/sanitizer');
      result = withSanitizerReport(plain, await sanitizeBlueprint(blueprint, evaluation));
    }
    signal.throwIfAborted();
    return {
      report: report(result, context.results.keep(pairs, inputsOf(session))),
      judged,
      evaluation,
    };
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    const failed = {
      ...report(errorResult(findingsOf(cause)), ''),
      interrupted: cause instanceof Interruption ? cause.why : undefined,
      needsTrust: cause instanceof UntrustedModule || undefined,
    };
    return { report: failed, judged: [] };
  }
}

export const runCase = (context: EngineContext, request: RunRequest): Promise<RunReport> =>
  context.lanes.run(
    request.lane,
    async (signal) => (await runSession(new Session(context, request, signal))).report,
  );

export function checkFixtures(context: EngineContext, request: RunRequest): Promise<Result> {
  return context.lanes.run(request.lane, async (signal): Promise<Result> => {
    try {
      const { checks } = await new Session(context, request, signal, 'check').blueprint();
      if (checks.every(({ info }) => info)) {
        const message = 'The case has no expectation that could fail. No numbers were checked.';
        return {
          ...errorResult([{ kind: 'vacuous', message, file: request.case }]),
          verdict: 'fail',
        };
      }
      const message = 'The files are in order. No numbers were checked.';
      return { ...errorResult([{ kind: 'note', message }]), verdict: 'pass' };
    } catch (error) {
      return errorResult(findingsOf(error));
    }
  });
}
