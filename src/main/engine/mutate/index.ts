import { dirname } from 'node:path';
import { findingsOf, InputError } from '../../../core/errors';
import type {
  Fault,
  LineSelection,
  Mutant,
  MutateApi,
  MutateRequest,
  MutationReport,
} from '../../../core/protocol/mutate';
import type { Finding } from '../../../core/protocol/result';
import type { RunRequest } from '../../../core/protocol/run';
import { inShard } from '../../../core/protocol/shard';
import { lineCoverage, type Observation } from '../../../core/wgsl/coverage';
import { explainSurvivor, neverRan } from '../../../core/wgsl/mutate/explain';
import { caseFilesIn } from '../case-files';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import { startRun } from '../recent';
import { Session } from '../run/session';
import { storedPath } from '../stored-path';
import { deviceBytes, inParallel, withWorkers } from '../workers';
import { merged, observeStages } from './observing';
import { faultKey, Subject } from './subject';
import { Trial, type Fate } from './trial';
import { applyWaivers } from './waiving';

const MOVES_REFERENCE = 'A reference kernel shares this code, so the fault moves both sides.';

const isSelected = (
  { file, line }: Fault | Observation,
  only?: readonly LineSelection[],
): boolean =>
  only?.some((it) => it.file === file && line >= (it.first ?? 1) && line <= (it.last ?? line)) ??
  true;

/** By code unit, so that every machine deals the same shards. */
const byPlace = (a: Fault, b: Fault): number =>
  Number(a.file > b.file) - Number(a.file < b.file) || a.edit.start - b.edit.start;

/** Every case's expectations come before any case's sanitizer, which costs more. */
async function decideFate(
  fault: Fault,
  subjects: readonly Subject[],
  observations: readonly Observation[],
  runners: typeof Runners,
): Promise<Mutant> {
  // Ages the pipelines of earlier mutants, so that memory stays flat.
  startRun();
  const key = faultKey(fault);
  const making = subjects.filter(({ faults }) => faults.has(key));
  const running = making.filter((subject) => !neverRan(subject.observations, fault));
  const mutant = (fate: Fate, { path }: Subject): Mutant => ({
    ...fault,
    killedBy: null,
    ...fate,
    case: path,
    relativeFile: storedPath(path, fault.file),
  });
  const passed: Trial[] = [];
  let refusal: Mutant | undefined;
  for (const subject of running.length > 0 ? running : making.slice(0, 1)) {
    const trial = await Trial.of(subject, fault, runners);
    const fate = trial instanceof Trial ? await trial.firstLine() : trial;
    if (fate.status === 'killed') return mutant(fate, subject);
    if (fate.status === 'invalid') refusal ??= mutant(fate, subject);
    else if (trial instanceof Trial) passed.push(trial);
  }
  if (refusal && passed.length === 0) return refusal;
  const remarks = new Set<string>();
  let isCleared = true;
  for (const trial of running.length > 0 ? passed : []) {
    const fate = await trial.secondLine();
    if (fate.status === 'killed') return mutant(fate, trial.subject);
    if (trial.movesReference) remarks.add(MOVES_REFERENCE);
    if (fate.explanation) remarks.add(fate.explanation);
    isCleared &&= !fate.explanation;
  }
  const explanation = [explainSurvivor(observations, fault, isCleared), ...remarks].join(' ');
  return mutant({ status: 'survived', explanation }, passed[0].subject);
}

const unfinished = (verdict: 'fail' | 'error', findings: Finding[]): MutationReport => ({
  version: 1,
  verdict,
  mutants: [],
  waived: [],
  coverage: [],
  findings,
});

/** Those of the same folder alone, which is the unit of trust. */
const siblingsOf = (request: RunRequest): RunRequest[] =>
  caseFilesIn(dirname(request.case))
    .filter((path) => path !== request.case && dirname(path) === dirname(request.case))
    .map((path) => ({ ...request, case: path, variant: undefined }));

async function runMutants(
  context: EngineContext,
  { cases, withSiblings, only, shard, lane = 'mutate' }: MutateRequest,
  signal: AbortSignal,
): Promise<MutationReport> {
  const all: Subject[] = [];
  for (const request of [...cases, ...(withSiblings ? siblingsOf(cases[0]) : [])]) {
    const session = new Session(context, request, signal);
    all.push(new Subject(session, await session.original()));
  }
  const faultsOf = (some: Subject[]): Fault[] =>
    [...new Map(some.flatMap(({ faults }) => [...faults])).values()].sort(byPlace);
  const existing = faultsOf(all.slice(0, cases.length));
  const missed = only?.find((part) => !existing.some((fault) => isSelected(fault, [part])));
  if (missed) {
    const problem = `no kernel under test has a mutant ${missed.first ? 'on these lines' : 'in this file'}`;
    throw new InputError({ file: missed.file, line: missed.first, problem });
  }
  const faults = inShard(
    existing.filter((fault) => isSelected(fault, only)),
    shard,
    'mutant',
  );
  const subjects = all.filter((subject) => faults.some((it) => subject.faults.has(faultKey(it))));
  for (const [done, subject] of subjects.entries()) {
    context.events.progress({ lane, label: 'clean runs', done, total: subjects.length });
    const refusal = await subject.unfitness();
    if (refusal) return unfinished('fail', [refusal]);
    await subject.calibrate();
  }

  const observations = merged(subjects.flatMap((subject) => subject.observations));
  const weights = new Map(subjects.map((subject) => [subject, deviceBytes(subject.blueprint)]));
  const lightestFirst = [...weights].sort(([, a], [, b]) => a - b).map(([subject]) => subject);
  const bytes = [...weights.values()].reduce((sum, size) => sum + size, 0);
  let done = 0;
  const tried = await inParallel(faults, bytes, async (fault, runners) => {
    const mutant = await decideFate(fault, lightestFirst, observations, runners);
    const label = `${++done} of ${faults.length} mutants`;
    context.events.progress({ lane, label, done, total: faults.length });
    return mutant;
  });

  const { mutants, waived, findings } = applyWaivers(all, faultsOf(all), tried);
  const files = new Set(existing.map(({ file }) => file));
  const isVacuous =
    existing.length === 0 || (!shard && tried.every(({ status }) => status === 'invalid'));
  if (isVacuous)
    findings.push({
      kind: 'vacuous',
      message: 'No valid mutant could be made, so none was tried.',
    });
  return {
    version: 1,
    verdict: isVacuous || mutants.some(({ status }) => status === 'survived') ? 'fail' : 'pass',
    mutants,
    waived,
    coverage: lineCoverage(
      observations.filter((site) => files.has(site.file) && isSelected(site, only)),
    ),
    findings: [...findings, ...subjects.flatMap(({ notes }) => notes)],
  };
}

/** Coverage follows each edit, and must not hold up the plain run. */
class CoverageRunners extends Runners {}

export const mutateApi = (context: EngineContext): MutateApi => ({
  coverage: (request) =>
    context.lanes.run(request.lane, async (signal) => {
      const session = new Session(context, request, signal);
      const evaluation = session.evaluation().branch({ runners: CoverageRunners });
      const { observed, notes } = await observeStages(await session.blueprint(), evaluation);
      return { coverage: lineCoverage(merged(observed.flat())), findings: notes };
    }),
  mutate: (request) =>
    withWorkers(
      context,
      request.lane,
      (signal) => runMutants(context, request, signal),
      (error) => unfinished('error', findingsOf(error)),
    ),
});
