import { findingsOf } from '../../../core/errors';
import type { Finding } from '../../../core/protocol/result';
import { inShard } from '../../../core/protocol/shard';
import {
  requestAt,
  type PointVerdict,
  type SweepApi,
  type SweepReport,
  type SweepRequest,
} from '../../../core/protocol/sweep';
import { paramsAt, smallerFirst, type Position } from '../../../core/sweep/axis';
import { breakingIndices, combinationsOf } from '../../../core/sweep/choose';
import { shrink } from '../../../core/sweep/shrink';
import type { EngineContext } from '../context';
import { runCase } from '../run/run-case';
import { Session } from '../run/session';
import { deviceBytes, inParallel, withWorkers, WORKERS } from '../workers';
import { idleFindings, skippedNotes } from './idleness';
import { planSweep, type SweepPlan } from './plan';
import { probePoint, type Probed } from './point';

/** `condition` is an index into the plan's conditions. */
interface Place {
  position: Position;
  condition: number;
}

const inOrder = (a: Place, b: Place): number =>
  smallerFirst(a.position, b.position) || a.condition - b.condition;

class Sweep {
  readonly #known = new Map<string, Place & Probed>();

  constructor(
    readonly session: Session,
    readonly plan: SweepPlan,
  ) {}

  get probed(): (Place & Probed)[] {
    return [...this.#known.values()].sort(inOrder);
  }

  get smallest(): (Place & Probed) | undefined {
    return this.probed.find(({ point }) => point.verdict === 'fail');
  }

  async run(places: readonly Place[]): Promise<void> {
    const { base } = this.plan;
    await inParallel(places, base ? deviceBytes(base) : 0, async (place, runners) => {
      await this.#probe(place, runners);
      this.#report(`${this.#known.size} of ${places.length} points`, places.length);
    });
  }

  async shrink({ position, condition }: Place): Promise<void> {
    const { axes, sizes } = this.plan;
    const breaking = axes.map((axis) => breakingIndices(axis, sizes));
    await shrink(position, breaking, async (smaller) => {
      this.#report('shrinking', this.#known.size + 1);
      const { point } = await this.#probe({ position: smaller, condition }, WORKERS[0]);
      return point.verdict === 'fail';
    });
  }

  async #probe(place: Place, runners: (typeof WORKERS)[number]): Promise<Probed> {
    const { axes, conditions } = this.plan;
    const key = JSON.stringify([place.position, place.condition]);
    const spec = { params: paramsAt(axes, place.position), ...conditions[place.condition] };
    const probed = this.#known.get(key) ?? (await probePoint(this.session, spec, runners));
    this.#known.set(key, { ...place, ...probed });
    return probed;
  }

  #report(label: string, total: number): void {
    const { context, request } = this.session;
    context.events.progress({
      lane: request.lane ?? 'sweep',
      label,
      done: this.#known.size,
      total,
    });
  }
}

function conclusion(probed: readonly Probed[]): Pick<SweepReport, 'verdict' | 'findings'> {
  const has = (verdict: PointVerdict): boolean => probed.some((it) => it.point.verdict === verdict);
  const findings: Finding[] = [...idleFindings(probed), ...skippedNotes(probed)];
  if (has('fail')) return { verdict: 'fail', findings };
  if (has('error')) return { verdict: 'error', findings };
  if (!has('pass')) findings.push({ kind: 'vacuous', message: 'No point gave a verdict.' });
  const isVacuous = has('vacuous') || findings.some(({ kind }) => kind === 'vacuous');
  return { verdict: isVacuous ? 'fail' : 'pass', findings };
}

async function runSweep(session: Session, request: SweepRequest): Promise<SweepReport> {
  const plan = await planSweep(session, request);
  const sweep = new Sweep(session, plan);
  const places = plan.conditions.flatMap((_, condition) =>
    plan.positions.map((position) => ({ position, condition })),
  );
  await sweep.run(inShard(places, request.shard, 'point'));
  if (sweep.smallest) await sweep.shrink(sweep.smallest);
  const { probed, smallest } = sweep;
  const report = smallest && (await runCase(session.context, requestAt(request, smallest.point)));
  session.deadline.signal.throwIfAborted();
  return {
    version: 1,
    ...conclusion(probed),
    points: probed.map(({ point }) => point),
    smallest: smallest?.point.params ?? null,
    failure: smallest && report && { point: smallest.point, result: report.result },
    combinations: combinationsOf(plan.axes),
  };
}

export const sweepApi = (context: EngineContext): SweepApi => ({
  sweep: (request) =>
    withWorkers(
      context,
      request.lane,
      (signal) => runSweep(new Session(context, request, signal), { ...request, lane: undefined }),
      (error): SweepReport => ({
        version: 1,
        verdict: 'error',
        points: [],
        smallest: null,
        combinations: 0,
        findings: findingsOf(error),
      }),
    ),
});
