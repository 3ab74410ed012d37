import { checkId } from '../../../core/case/blueprint';
import { MARK, type Pair } from '../../../core/compare/pair';
import { firstAndWorst } from '../../../core/detail/element';
import {
  requestOfSide,
  type Between,
  type SideB,
  type SideRow,
  type SidesReport,
} from '../../../core/protocol/beside';
import type { RowAddress } from '../../../core/protocol/detail';
import type { RunRequest } from '../../../core/protocol/run';
import { assessPair } from '../comparing';
import type { EngineContext } from '../context';
import type { JudgedRow } from '../run/explain';
import { runSession, type SessionRun } from '../run/run-case';
import { Session } from '../run/session';

const SAME_BITS = { exact: true, nonFinite: 'match', zeros: 'expected' } as const;

/** A's tensor against B's, under each poison that changes either. Padding stays ignored. */
function pairsOf(a: SessionRun, b: SessionRun, rowA: JudgedRow, rowB: JudgedRow): Pair[] {
  const [got, ref] = [a.evaluation?.get(rowA.check.got), b.evaluation?.get(rowB.check.got)];
  if (!got || !ref) return [];
  const marks = rowA.pair?.marks?.map((mark) => (mark === MARK.ignored ? mark : MARK.compared));
  const first = { got: got.tensor, ref: ref.tensor, limits: SAME_BITS, marks };
  if (!(got.twin ?? ref.twin)) return [first];
  return [first, { ...first, got: got.twin ?? got.tensor, ref: ref.twin ?? ref.tensor }];
}

async function firstDifference(
  context: EngineContext,
  pairs: Pair[],
  address: RowAddress,
  signal: AbortSignal,
): Promise<{ between: Between; pair?: Pair }> {
  for (const pair of pairs) {
    const { comparison, measurement } = await assessPair(context, pair, signal);
    if (comparison.verdict !== 'fail') continue;
    const element = measurement && (await firstAndWorst(measurement)).first;
    const first = element
      ? { index: element.index, a: element.got, b: element.ref, ulp: element.ulp }
      : null;
    return { pair, between: { kind: 'differs', comparison, first, address } };
  }
  return { between: { kind: 'identical' } };
}

export function compareSides(
  context: EngineContext,
  request: RunRequest,
  side: SideB,
): Promise<SidesReport> {
  return context.lanes.run(request.lane, async (signal) => {
    const a = await runSession(new Session(context, request, signal));
    const b = await runSession(new Session(context, requestOfSide(request, side), signal));
    const indices = new Map(b.judged.map(({ check }, index) => [checkId(check), index]));
    const differing: (Pair | undefined)[] = [];
    const runId = context.results.keep(differing);
    const rows = a.report.result.rows.map((): SideRow => ({ b: null, between: null }));
    for (const [row, rowA] of a.judged.entries()) {
      const index = indices.get(checkId(rowA.check));
      if (index === undefined) continue;
      const rowB = b.judged[index];
      rows[row].b = index;
      if (rowA.check.got.key === rowB.check.got.key) rows[row].between = { kind: 'same-work' };
      else if (rowA.check.target) {
        const pairs = pairsOf(a, b, rowA, rowB);
        const found = await firstDifference(context, pairs, { runId, row }, signal).catch(
          (error: unknown) => {
            if (!signal.aborted) throw error;
          },
        );
        [rows[row].between, differing[row]] = [found?.between ?? null, found?.pair];
      }
    }
    return { a: a.report, b: b.report, rows };
  });
}
