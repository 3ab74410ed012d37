import { valuesOf, type Check, type Test, type Watched } from '../../../core/case/checks';
import { underExtremePoison } from '../../../core/case/extreme-poison';
import type { Launch, Value } from '../../../core/case/graph';
import { forEachInRegion, type Region } from '../../../core/case/region';
import { isSameSource } from '../../../core/case/same-source';
import { conditionVerdict, differsVerdict } from '../../../core/compare/expectations';
import { MARK, type Pair } from '../../../core/compare/pair';
import { poisonMarks, UNSETTLED, type Twins } from '../../../core/compare/poison';
import { DTYPES, isScalarDtype, type Dtype } from '../../../core/dtypes';
import { isFailure, type Comparison } from '../../../core/protocol/result';
import { elementCount, type Tensor } from '../../../core/tensor/tensor';
import { reinterpret } from '../../../core/tensor/views';
import { comparePair } from '../comparing';
import { sameBytes, type Evaluation } from './evaluation';
import { FOLLOWS_OUTPUT, followsOutput } from './self-reference';
import { SHARED_DISPATCH, unreachedMarks } from './short-dispatch';

const RERUNS = 2;
/** For the same contents: by their own row, and as what the next stage finds. */
const KEPT_VERDICTS = 2;

export interface Judgement {
  check: Check;
  comparison: Comparison;
  /** Unset for a condition, which compares no tensors. */
  pair?: Pair;
  /** Identical launches gave different bits. */
  nondeterministic?: boolean;
  /** A remark that accuses nothing, such as which of several references matched. */
  note?: string;
}

type Verdict = Omit<Judgement, 'check'>;

const secondRun = ({ tensor, twin }: Twins): Tensor => twin ?? tensor;

/** Verdicts stay with the contents that they judged, so an edit compares only what it reaches. */
const verdicts = new WeakMap<Twins, { key: string; verdict: Verdict }[]>();

function verdictKey({ test, ignore, replay, idle, watched, before }: Check): string {
  const isValue = (item: unknown): item is Value =>
    typeof item === 'object' && item !== null && 'fromGpu' in item;
  return JSON.stringify([test, ignore, replay, idle, watched, before], (_, item: unknown) =>
    isValue(item) ? item.key : item,
  );
}

function mark(
  marks: Uint8Array | undefined,
  regions: readonly Region[],
  { shape }: Value,
  kind: number,
): Uint8Array | undefined {
  if (regions.length === 0) return marks;
  const marked = marks ?? new Uint8Array(elementCount(shape));
  for (const region of regions) {
    forEachInRegion(region, shape, (index) => {
      if (kind === MARK.ignored || marked[index] === MARK.compared) marked[index] = kind;
    });
  }
  return marked;
}

/** As unsigned integers, in which a NaN equals itself. */
const asBits = (tensor: Tensor): Promise<Tensor> =>
  reinterpret(
    tensor,
    isScalarDtype(tensor.dtype) ? (`u${8 * DTYPES[tensor.dtype].blockBytes}` as Dtype) : 'u8',
  );

/** Judges the checks of one blueprint against what an evaluation computes. */
export class Judge {
  #reruns?: Promise<Evaluation[]>;

  constructor(
    readonly evaluation: Evaluation,
    readonly checks: readonly Check[],
  ) {}

  /** `launches` must run too, though no check may depend on them. */
  async all(launches: readonly Launch[] = []): Promise<Judgement[]> {
    await this.evaluation.evaluate(this.checks.flatMap(valuesOf), launches);
    const judgements: Judgement[] = [];
    for (const check of this.checks) judgements.push({ check, ...(await this.#kept(check)) });
    const exposed = underExtremePoison(this.checks, this.evaluation.isFullyWritten);
    const retried = judgements.flatMap(({ check, comparison }, index) => {
      const again = comparison.verdict === 'pass' ? exposed.get(check) : undefined;
      return again ? { index, check, again } : [];
    });
    if (retried.length > 0)
      await this.evaluation.evaluate(retried.flatMap(({ again }) => valuesOf(again)));
    for (const { index, check, again } of retried) {
      if (await this.#haveSameBits(check, again)) continue;
      const verdict = await this.#kept(again);
      if (verdict.comparison.verdict === 'fail') judgements[index] = { check, ...verdict };
    }
    return judgements;
  }

  async #haveSameBits(first: Check, second: Check): Promise<boolean> {
    const [one, other] = [first, second].map(({ got }) => this.evaluation.get(got));
    return !other.twin && (await sameBytes(one.tensor, other.tensor));
  }

  async #kept(check: Check): Promise<Verdict> {
    const got = this.evaluation.get(check.got);
    const key = verdictKey(check);
    const known = verdicts.get(got) ?? [];
    const entry = known.find((each) => each.key === key) ?? {
      key,
      verdict: await this.#verdict(check),
    };
    verdicts.set(got, [entry, ...known.filter((each) => each !== entry)].slice(0, KEPT_VERDICTS));
    return entry.verdict;
  }

  /** Whether identical launches give this value's bits again, under each poison. */
  async reproduces(value: Value): Promise<boolean> {
    const { evaluation } = this;
    this.#reruns ??= (async () => {
      const suspects = this.checks.flatMap(({ watched, replay, got }) => [
        ...(replay ? [got] : []),
        ...watched.map((tensor) => tensor.value).filter((tensor) => evaluation.get(tensor).twin),
      ]);
      const reruns = Array.from({ length: RERUNS }, () => evaluation.branch({ fresh: true }));
      for (const rerun of reruns) await rerun.evaluate(suspects);
      return reruns;
    })();
    const first = evaluation.get(value);
    for (const rerun of await this.#reruns) {
      const again = await rerun.one(value);
      if (
        !(await sameBytes(first.tensor, again.tensor)) ||
        !(await sameBytes(secondRun(first), secondRun(again)))
      )
        return false;
    }
    return true;
  }

  async #verdict(check: Check): Promise<Verdict> {
    const found = [];
    for (const watched of check.watched)
      found.push(await this.#poisonMarks(watched, watched.value === check.got ? check.ignore : []));
    const marks = found.flatMap((tensor) => tensor.marks ?? []);
    const verdict = await this.#test(check, marks);
    const nondeterministic =
      found.some(({ varies }) => varies) || (check.replay && !(await this.reproduces(check.got)));
    const { comparison } = verdict;
    if (comparison.verdict !== 'fail' && check.replay && nondeterministic) {
      const reason = 'Running it again gives other bits.';
      return {
        ...verdict,
        nondeterministic,
        comparison: { ...comparison, verdict: 'fail', reason },
      };
    }
    const isIdle = comparison.verdict === 'pass' && check.idle !== undefined;
    return {
      ...verdict,
      nondeterministic,
      comparison: isIdle ? { ...comparison, verdict: 'vacuous', reason: check.idle } : comparison,
    };
  }

  async #poisonMarks(
    { value, blank }: Watched,
    ignore: readonly Region[],
  ): Promise<{ marks?: Uint8Array; varies?: boolean }> {
    const twins = this.evaluation.get(value);
    const poisoned = twins.twin && (await poisonMarks(twins, await this.evaluation.one(blank)));
    const marks = mark(poisoned, ignore, value, MARK.ignored);
    if (!marks?.includes(UNSETTLED)) return { marks };
    // A difference that comes back with each poison is caused by it. Any other is chance, and both runs are judged.
    const varies = !(await this.reproduces(value));
    const settled = varies ? MARK.compared : MARK.readsOutput;
    return { marks: marks.map((found) => (found === UNSETTLED ? settled : found)), varies };
  }

  async #test(check: Check, marks: Uint8Array[]): Promise<Verdict> {
    const { test, ignore } = check;
    const { get } = this.evaluation;
    const got = get(check.got);
    switch (test.kind) {
      case 'matches':
        return this.#match(check, test, mark(marks.at(0), test.nanAt, check.got, MARK.expectNan));
      case 'differs': {
        const pair = { limits: {}, marks: marks.at(0) };
        return this.#inBothRuns(got, get(test.other), pair, (measured) =>
          differsVerdict(measured, test.by, pair.marks),
        );
      }
      case 'holds': {
        const runs = [({ tensor }: Twins) => tensor, secondRun].map((pick) => ({
          truth: pick(got),
          operands: check.watched.map(({ value }) => ({ ...pick(get(value)), name: value.name })),
        }));
        return { comparison: await conditionVerdict(test.text, runs, marks) };
      }
      case 'guard': {
        const { guardVerdict } = await import('./guard');
        return { comparison: await guardVerdict(check, test, this.evaluation) };
      }
      case 'untouched': {
        const bits = async (twins: Twins): Promise<Twins> => ({
          tensor: await asBits(twins.tensor),
          twin: twins.twin && (await asBits(twins.twin)),
        });
        const pair = {
          limits: { exact: true, zeros: 'expected' },
          marks: mark(undefined, ignore, check.got, MARK.ignored),
        } as const;
        const kept = get(test.before);
        return this.#inBothRuns(await bits(got), await bits(kept), pair, (measured) => ({
          ...measured,
          limit: { text: 'untouched', relL1: null },
        }));
      }
    }
  }

  async #match(
    check: Check,
    { references, limits, magnitude }: Extract<Test, { kind: 'matches' }>,
    marks?: Uint8Array,
  ): Promise<Verdict> {
    const { get } = this.evaluation;
    const tried: (Verdict & { label?: string })[] = [];
    for (const { label, value, inheritsDispatch } of references) {
      const unreached = inheritsDispatch
        ? await unreachedMarks(this.evaluation, check, value)
        : undefined;
      const pair = {
        limits,
        marks: unreached?.map((own, at) => (marks?.[at] ?? 0) || own) ?? marks,
        magnitude: magnitude && get(magnitude).tensor,
        sameSource: isSameSource(value, check.got),
      };
      const verdict = await this.#inBothRuns(get(check.got), get(value), pair);
      const { comparison } = verdict;
      if (
        comparison.verdict === 'pass' &&
        (await followsOutput(this.evaluation, check, value, pair))
      )
        verdict.comparison = { ...comparison, verdict: 'vacuous', reason: FOLLOWS_OUTPUT };
      const isUnsound = get(value).twin && verdict.comparison.verdict === 'fail';
      const note = isUnsound
        ? 'The reference is not fully written, or differs between runs.'
        : unreached && verdict.comparison.unwritten > 0
          ? SHARED_DISPATCH
          : undefined;
      tried.push({ ...verdict, note, label });
    }
    const passed = tried.filter(({ comparison }) => comparison.verdict === 'pass');
    const labels = passed.flatMap(({ label }) => label ?? []);
    if (passed.length > 0)
      return {
        ...passed[0],
        note:
          labels.length > 0 ? `It matches the reference "${labels.join('" and "')}".` : undefined,
      };
    return tried.sort((a, b) => a.comparison.mismatches - b.comparison.mismatches)[0];
  }

  async #inBothRuns(
    got: Twins,
    ref: Twins,
    settings: Omit<Pair, 'got' | 'ref'>,
    interpret = (measured: Comparison): Comparison => measured,
  ): Promise<Verdict> {
    const { context, settings: deadline } = this.evaluation;
    const judge = async (pair: Pair): Promise<Verdict> => ({
      pair,
      comparison: interpret(await comparePair(context, pair, deadline.signal)),
    });
    const first = await judge({ ...settings, got: got.tensor, ref: ref.tensor });
    if (isFailure(first.comparison) || !(got.twin ?? ref.twin)) return first;
    const second = await judge({ ...settings, got: secondRun(got), ref: secondRun(ref) });
    return isFailure(second.comparison) ? second : first;
  }
}
