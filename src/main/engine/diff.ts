import { unmeasured, type Assessment } from '../../core/compare';
import type { Pair } from '../../core/compare/pair';
import { checkLimits } from '../../core/compare/rules';
import { smallestLimits } from '../../core/compare/smallest-limits';
import { holdsOnlyZeros } from '../../core/compare/vacuous';
import { firstAndWorst } from '../../core/detail/element';
import { largestJump } from '../../core/diff/largest-jump';
import { logitAgreement } from '../../core/diff/logits';
import { findingsOf, InputError } from '../../core/errors';
import type { DiffApi, DiffReport, DiffRequest, DiffResult } from '../../core/protocol/diff';
import type { DiffRow, FailureDetail } from '../../core/protocol/diff';
import { errorResult, isFailure, type Finding } from '../../core/protocol/result';
import { elementCount } from '../../core/tensor/tensor';
import { CompareThreads } from './compare-threads';
import { assessPair } from './comparing';
import type { EngineContext } from './context';
import { diffCauses } from './diff-causes';
import { planDiff, type PlannedRow } from './diff-plan';
import { Interruption } from './lanes';
import { shareOut } from './share-out';

interface JudgedRow {
  row: DiffRow;
  assessment?: Assessment;
}

/** A zero bias, or an empty tensor, is ordinary in a dump. */
function isZeroOnBothSides({ row, assessment }: JudgedRow): boolean {
  const measurement = assessment?.measurement;
  if (row.verdict !== 'vacuous' || !measurement || measurement.job.pair.sameSource) return false;
  return holdsOnlyZeros(measurement) && row.maxAbs === 0 && row.nonFinite.ref === 0;
}

async function judgeRows(
  context: EngineContext,
  planned: PlannedRow[],
  { lane = 'diff', topK }: DiffRequest,
  signal: AbortSignal,
): Promise<JudgedRow[]> {
  const sizeOf = (pair?: Pair): number => (pair ? elementCount(pair.ref.shape) : 0);
  const total = planned.reduce((sum, { pair }) => sum + sizeOf(pair), 0);
  let done = 0;

  async function judge({ names, pair, missing }: PlannedRow): Promise<JudgedRow> {
    const place = { stage: null, ...names, step: 0, origin: null };
    if (!pair) {
      const { reason, count, side } = missing;
      return { row: { ...place, ...unmeasured(reason, count), missingFrom: side } };
    }
    const assessment = await assessPair(context, pair, signal, (elements) => {
      done += elements;
      context.events.progress({ lane, label: names.tensor, done, total });
    });
    const { comparison, measurement } = assessment;
    const logits = measurement && (await logitAgreement(measurement, topK, signal));
    return { row: { ...place, ...comparison, ...(logits && { logits }) }, assessment };
  }

  // Several rows at once, so that tensors of one tile each still fill the threads.
  const threads = context.service(CompareThreads);
  threads.prepare(planned.flatMap(({ pair }) => pair ?? []));
  return shareOut(planned, Array.from({ length: threads.appetite }), judge);
}

async function failureDetails(judged: JudgedRow[], rows: number[]): Promise<FailureDetail[]> {
  const details: FailureDetail[] = [];
  for (const row of new Set(rows)) {
    const { assessment } = judged[row];
    if (!assessment?.measurement || assessment.comparison.verdict !== 'fail') continue;
    const elements = await firstAndWorst(assessment.measurement);
    details.push({ row, ...elements, smallestLimits: smallestLimits(assessment) });
  }
  return details;
}

async function summarize(judged: JudgedRow[], findings: Finding[]): Promise<DiffResult> {
  const rows = judged.map(({ row }) => row);
  const excused = new Set(judged.filter(isZeroOnBothSides).map(({ row }) => row));
  if (excused.size === rows.length) excused.clear();
  for (const row of excused) row.reason = 'Both sides hold only zeros, which checks nothing.';
  const firstFailing = rows.findIndex((row) => isFailure(row) && !excused.has(row));
  const jump = largestJump(rows);
  const isComplete = !findings.some(({ kind }) => kind === 'input');
  return {
    version: 1,
    verdict: firstFailing >= 0 ? 'fail' : isComplete ? 'pass' : 'error',
    rows,
    firstFailure: firstFailing >= 0 ? rows[firstFailing] : null,
    findings,
    largestJump: jump,
    details: await failureDetails(
      judged,
      [firstFailing, jump?.row ?? -1].filter((row) => row >= 0),
    ),
  };
}

async function diffFiles(
  context: EngineContext,
  request: DiffRequest,
  signal: AbortSignal,
  plan: typeof planDiff,
): Promise<Omit<DiffReport, 'elapsedMs'>> {
  const { limits = {}, topK = 1 } = request;
  checkLimits(limits);
  if (!(Number.isInteger(topK) && topK > 0)) {
    throw new InputError({ place: 'top-k', expected: 'a whole number from 1', found: `${topK}` });
  }
  const { rows, findings, order, shards, files = [] } = await plan(context, request);
  const judged = await judgeRows(context, rows, request, signal);
  const result = { ...(await summarize(judged, findings)), order };
  const pairs = rows.map(({ pair }) => pair);
  if (request.causes ?? true)
    result.findings = findings.concat(
      await diffCauses(context, result, pairs, signal, request.lane),
    );
  signal.throwIfAborted();
  return { runId: context.results.keep(pairs, { files }), result, shards };
}

/** `plan` finds the pairs, by default in the files that the request names. */
export function diffApi(context: EngineContext, plan = planDiff): DiffApi {
  return {
    async diff(request) {
      const start = performance.now();
      const report = await context.lanes
        .run(request.lane, (signal) => diffFiles(context, request, signal, plan))
        .catch((error: unknown) => ({
          runId: '',
          result: { ...errorResult(findingsOf(error)), largestJump: null, details: [] },
          ...(error instanceof Interruption && { interrupted: error.why }),
        }));
      return { ...report, elapsedMs: performance.now() - start };
    },
  };
}
