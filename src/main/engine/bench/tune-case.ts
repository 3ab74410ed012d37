import { changeOfProblem } from '../../../core/bench/same-problem';
import {
  changeAt,
  resolveAxes,
  search,
  spaceSize,
  type Axis,
  type Point,
} from '../../../core/bench/space';
import { ratioOf, summarize } from '../../../core/bench/statistics';
import { wholeSteps, type LaunchedStage } from '../../../core/bench/subjects';
import { caseTextAt } from '../../../core/bench/write-back';
import type { Blueprint } from '../../../core/case/blueprint';
import type { Launch } from '../../../core/case/graph';
import { findingsOf, InputError } from '../../../core/errors';
import type { Candidate, TuneRequest, TuneResult } from '../../../core/protocol/bench';
import { isImprovement, settingsText } from '../../../core/protocol/bench-text';
import { errorResult, type Result } from '../../../core/protocol/result';
import type { RunRequest } from '../../../core/protocol/run';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import { launchesOf, Session } from '../run/session';
import { decide } from '../run/verdict';
import { timeSequences } from './timing';
import { Trials, type Trial } from './trials';

const DEFAULT_MAX_CANDIDATES = 64;
const FINALISTS = 4;
/** The first look at a candidate only has to find the finalists. */
const SCREENING = { spread: 0.02, seconds: 0.25 };

interface Tried {
  candidate: Candidate;
  result: Result;
  /** Empty unless it was timed. */
  launches: Launch[];
}

const costOf = ({ candidate }: Tried): number => candidate.times?.medianUs ?? Infinity;

function reasonOf({ firstFailure, findings }: Result): string | undefined {
  if (!firstFailure) return findings.at(0)?.message;
  return `${firstFailure.tensor}: ${firstFailure.reason ?? firstFailure.verdict}`;
}

function rejected(settings: Point, result: Result, preface = ''): Tried {
  const status = result.verdict === 'error' ? 'invalid' : 'failed';
  const reason = preface + (reasonOf(result) ?? '');
  return { candidate: { settings, status, reason }, result, launches: [] };
}

type Rewrite = NonNullable<TuneResult['rewrite']>;

class Tuner {
  readonly tried: Tried[] = [];

  constructor(
    readonly trials: Trials,
    readonly request: TuneRequest,
    readonly axes: readonly Axis[],
  ) {}

  /** Without a point, the case as it is written. */
  async attempt(point?: Point): Promise<Tried> {
    const { trials, axes, request } = this;
    const written = axes.flatMap(({ key, current }) =>
      current === undefined ? [] : [[key, current] as const],
    );
    const settings = point ?? Object.fromEntries(written);
    let result: Result;
    try {
      const evaluation = trials.session.evaluation();
      const trial =
        (point && (await this.#otherProblem(point))) ??
        (await trials.trial(evaluation, point && changeAt(axes, point)));
      result = trial.result;
      if (trial.stages) {
        const launches = this.#objective(trial.stages);
        const { samples } = await timeSequences(evaluation, [launches], {
          ...request,
          ...SCREENING,
        });
        return {
          candidate: { settings, status: 'timed', times: summarize(samples[0]) },
          result,
          launches,
        };
      }
    } catch (error) {
      trials.session.deadline.signal.throwIfAborted();
      result = errorResult(findingsOf(error));
    }
    return rejected(settings, result);
  }

  /** Rivals and refusals judge a case's own kernels alone, so the best must also pass as written back. */
  async choose(current: Tried): Promise<Pick<TuneResult, 'winner' | 'rewrite'> & { best?: Tried }> {
    for (;;) {
      const { best, winner } = (await this.#final(current)) ?? {};
      if (!best || !winner) return {};
      if (!isImprovement({ winner })) return { best, winner };
      const rewrite = await this.#rewrite(winner.settings);
      const failure =
        'after' in rewrite ? await this.#failureOf(rewrite.after, winner.settings) : undefined;
      if (!failure) return { best, winner, rewrite };
      Object.assign(best, rejected(winner.settings, failure, 'Written into the case, it fails. '));
    }
  }

  async #otherProblem(point: Point): Promise<Trial | undefined> {
    const { session } = this.trials;
    const original = await session.original();
    const change = { value: changeAt(this.axes, point), place: (await session.loaded()).root };
    const message = changeOfProblem(original, await session.build([change], original));
    if (message === undefined) return undefined;
    const result = errorResult([{ kind: 'vacuous', message, file: this.request.case }]);
    return { result: { ...result, verdict: 'fail' } };
  }

  /** The request on a new text of the case, which has the last word on the tuned params. */
  #edited(text: string, point: Point): RunRequest {
    const { request } = this.trials.session;
    const kept = Object.entries(request.variant?.params ?? {}).filter(([name]) => !(name in point));
    return {
      ...request,
      variant: { ...request.variant, params: Object.fromEntries(kept) },
      texts: { ...request.texts, [request.case]: text },
    };
  }

  async #run(request: RunRequest): Promise<Result> {
    const { context, deadline } = this.trials.session;
    const session = new Session(context, request, deadline.signal);
    try {
      return (await decide(session, await session.blueprint(), session.evaluation())).result;
    } catch (error) {
      deadline.signal.throwIfAborted();
      return errorResult(findingsOf(error));
    }
  }

  /** The next run may come without the request's params, unless the case cannot do without them. */
  async #failureOf(text: string, point: Point): Promise<Result | undefined> {
    const edited = this.#edited(text, point);
    const asked = await this.#run(edited);
    if (asked.verdict !== 'pass') return asked;
    if (Object.keys(edited.variant?.params ?? {}).length === 0) return undefined;
    const variant = { ...edited.variant, params: {} };
    const plain = await this.#run({ ...edited, variant });
    if (plain.verdict === 'pass') return undefined;
    const before = await this.#run({ ...this.trials.session.request, variant });
    return before.verdict === 'error' && plain.verdict === 'error' ? undefined : plain;
  }

  /** The least of many noisy times is too low, so the best few are timed afresh. */
  async #final(
    current: Tried,
  ): Promise<{ best: Tried; winner: NonNullable<TuneResult['winner']> } | undefined> {
    const finalists = this.tried
      .filter((tried) => costOf(tried) < Infinity)
      .sort((a, b) => costOf(a) - costOf(b))
      .slice(0, FINALISTS);
    if (finalists.length === 0) return undefined;
    const sequences = [...finalists, current]
      .map(({ launches }) => launches)
      .filter(({ length }) => length > 0);
    const { samples, findings } = await timeSequences(
      this.trials.session.evaluation(),
      sequences,
      this.request,
    );
    const [{ best, times, at }] = finalists
      .map((tried, index) => ({ best: tried, times: summarize(samples[index]), at: index }))
      .sort((a, b) => a.times.medianUs - b.times.medianUs);
    const before = samples.at(finalists.length);
    const ratio = before && ratioOf(before, samples[at]);
    best.result = { ...best.result, findings: [...best.result.findings, ...findings] };
    return { best, winner: { settings: best.candidate.settings, times, ratio } };
  }

  /** The new text is read back, and must launch exactly what was checked and timed. */
  async #rewrite(point: Point): Promise<Rewrite> {
    const { session } = this.trials;
    const { context, request, deadline } = session;
    const file = request.case;
    const before = session.host.readText(file) ?? '';
    const after = caseTextAt(before, this.axes, point);
    const keysOf = (blueprint: Blueprint): string =>
      launchesOf(blueprint)
        .map(({ key }) => key)
        .join();
    const { root } = await session.loaded();
    const meant = keysOf(await session.build([{ value: changeAt(this.axes, point), place: root }]));
    const found = await new Session(context, this.#edited(after, point), deadline.signal)
      .original()
      .then(keysOf, () => '');
    if (found === meant) return { file, before, after };
    const message = `An alias, an arm or a pass sets these too, so the winner cannot be written back. Set ${settingsText(point)} by hand.`;
    return { refused: { kind: 'input', message, file } };
  }

  /** The stages that the axes reach, back to back. A param may reach any. */
  #objective(stages: readonly LaunchedStage[]): Launch[] {
    const isReached = ({ index }: LaunchedStage): boolean =>
      this.axes.some(
        ({ targets }) => targets.length === 0 || targets.some((target) => target.index === index),
      );
    return [...wholeSteps(stages.filter(isReached)).values()].flat().map(({ launch }) => launch);
  }
}

async function tune(trials: Trials, request: TuneRequest): Promise<TuneResult> {
  const { context, session } = trials;
  const original = await session.original();
  const { spec, root } = await session.loaded();
  const over = request.over ?? spec.tune ?? {};
  if (Object.keys(over).length === 0) {
    throw new InputError({
      file: request.case,
      problem: 'there is nothing to tune',
      remedy: 'List the values to try under "tune", as in `tune: { GROUP: [64, 128, 256] }`.',
    });
  }
  const axes = resolveAxes(over, original, root.at('tune'));
  const { name, driver, software, subgroupSizes } = await context
    .service(Runners)
    .adapter(session.adapter);
  const tuner = new Tuner(trials, request, axes);
  const space = spaceSize(axes);
  const total = Math.min(space, request.maxCandidates ?? DEFAULT_MAX_CANDIDATES);
  const current = await tuner.attempt();
  // A rival that survives shows a check too weak to tell a wrong candidate.
  const isWeak = current.result.rows.some(({ verdict }) => verdict === 'vacuous');
  if (!isWeak) {
    await search(axes, total, async (point) => {
      const done = tuner.tried.length;
      context.events.progress({
        lane: request.lane ?? 'tune',
        label: settingsText(point),
        done,
        total,
      });
      tuner.tried.push(await tuner.attempt(point));
      return costOf(tuner.tried[done]);
    });
  }
  const { best, winner, rewrite } = await tuner.choose(current);
  const closest = tuner.tried.find(({ result }) => result.verdict === 'fail') ?? tuner.tried.at(0);
  return {
    ...(best ?? closest ?? current).result,
    ...trials.conditions(original),
    adapter: { name, driver, software, subgroupSizes },
    space,
    candidates: tuner.tried.map(({ candidate }) => candidate),
    current: current.candidate,
    winner,
    rewrite,
  };
}

/** Searches for the fastest settings that pass the case. Never rejects. */
export const tuneCase = (context: EngineContext, request: TuneRequest): Promise<TuneResult> =>
  context.lanes.run(request.lane, async (signal) => {
    const trials = new Trials(context, { ...request, unchecked: false }, signal);
    try {
      return await tune(trials, request);
    } catch (error) {
      const findings = findingsOf(signal.aborted ? signal.reason : error);
      return { ...errorResult(findings), ...trials.conditions(), space: 0, candidates: [] };
    }
  });
