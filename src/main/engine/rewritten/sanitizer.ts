import { LRUCache } from 'lru-cache';
import type { Blueprint } from '../../../core/case/blueprint';
import { contentKey, type Launch } from '../../../core/case/graph';
import { passesOf } from '../../../core/case/passes';
import type { StageRun } from '../../../core/case/stage';
import { Waivers } from '../../../core/case/waivers';
import { findingsOf } from '../../../core/errors';
import type { Finding, Result } from '../../../core/protocol/result';
import type { SanitizerApi, SanitizerReport } from '../../../core/protocol/sanitizer';
import { product } from '../../../core/wgsl/rewrite/kernel';
import { distinct, isFault, Sanitizer, type SanitizerFinding } from '../../../core/wgsl/sanitize';
import type { EngineContext, Service } from '../context';
import { Runners } from '../gpu/runners';
import type { Evaluation } from '../run/evaluation';
import { Session } from '../run/session';
import { storedPath } from '../stored-path';
import { dispatchKey } from './dispatch-key';
import { Relauncher } from './relauncher';
import { Rewritings } from './rewritings';

/** Stages that are checked together. Only the tensors that cross from one round to the next leave the device. */
const ROUND_STAGES = 128;

/** So that the window's background check never holds up or kills the runner of the plain result. */
class SanitizerRunners extends Runners {
  protected override readonly manner = { inBackground: true };
}

/** An edit is followed by checks of only what it reaches, and all steps share one rewriting. */
class Sanitized implements Service {
  readonly kernels = new Rewritings<Sanitizer>();
  readonly passes = new LRUCache<string, SanitizerFinding[]>({ max: 20_000 });

  close(): void {
    // Only memory is held.
  }
}

class BlueprintCheck {
  readonly errors = new Map<string, Finding>();
  readonly #relauncher: Relauncher;
  readonly #known: Sanitized;

  constructor(
    readonly evaluation: Evaluation,
    readonly waivers: Waivers,
  ) {
    this.#relauncher = new Relauncher(evaluation);
    this.#known = evaluation.context.service(Sanitized);
  }

  /** The findings of each launch. */
  async round(launches: readonly Launch[]): Promise<SanitizerFinding[][]> {
    let loading: Promise<void> | undefined;
    const inputs = launches
      .flatMap(({ buffers }) => [...buffers.values()])
      .filter(({ fromGpu, order }) => fromGpu && order < launches[0].order);
    const load = (): Promise<void> => (loading ??= this.#relauncher.evaluation.evaluate(inputs));
    return Promise.all(
      launches.map(async (launch) =>
        (await Promise.all(passesOf(launch).map((pass) => this.#pass(pass, load)))).flat(),
      ),
    );
  }

  async #pass(pass: Launch, load: () => Promise<void>): Promise<SanitizerFinding[]> {
    const { kernels, passes } = this.#known;
    const { fresh, signal } = this.evaluation.settings;
    try {
      const dispatch = await this.#relauncher.dispatchOf(pass);
      if (product(dispatch.workgroups) === 0) return [];
      const kernelKey = dispatchKey(dispatch);
      const key = contentKey([pass.key, kernelKey, this.waivers.all]);
      const known = passes.get(key);
      if (known && !fresh) return known;
      const sanitizer = kernels.of(kernelKey, dispatch, () => new Sanitizer(dispatch));
      await load();
      const isWaived = (finding: Finding): boolean => this.waivers.mayWaive(finding);
      const findings = await sanitizer.run(this.#relauncher.relaunch(pass), isWaived);
      passes.set(key, findings);
      return findings;
    } catch (error) {
      signal.throwIfAborted();
      for (const cause of findingsOf(error)) {
        const { stage = pass.stage } = cause;
        const message = `The sanitizer did not check stage "${stage}". ${cause.message}`;
        this.errors.set(message, { ...cause, message, stage });
      }
      return [];
    }
  }
}

/** Such as ` In stage "gate" at token 3.`, with no more parts than the case has. */
function whereText({ spec, table, context }: StageRun, { steps }: Blueprint): string {
  const { stages, stepName = 'step' } = table.loaded.spec;
  if (stages.length === 1 && steps === 1 && context.arm === undefined) return '';
  const step = steps > 1 ? ` at ${stepName} ${table.step}` : '';
  return ` In stage "${spec.name}"${step}${context.arm === undefined ? '' : `, arm ${context.arm}`}.`;
}

/**
 * Sanitizes every kernel under test, at every step and in every arm, on the evaluation's runner.
 * The verdict is `fail` for a fault that the case does not waive, and otherwise `error` if a kernel
 * could not be checked. Rejects only when it is interrupted.
 */
export async function sanitizeBlueprint(
  blueprint: Blueprint,
  evaluation: Evaluation,
): Promise<SanitizerReport> {
  const { loaded } = blueprint.tensors;
  const waivers = new Waivers(loaded, (file) => storedPath(loaded.root.file, file));
  const check = new BlueprintCheck(evaluation, waivers);
  const runs = blueprint.stages.flatMap((stage) =>
    stage.launch ? { stage, launch: stage.launch } : [],
  );
  const byStage = new Map<string, SanitizerFinding[]>();
  for (let start = 0; start < runs.length; start += ROUND_STAGES) {
    const round = runs.slice(start, start + ROUND_STAGES);
    const results = await check.round(round.map(({ launch }) => launch));
    for (const [index, { stage, launch }] of round.entries()) {
      const placed = results[index].map((finding) => ({
        ...finding,
        message: finding.message + whereText(stage, blueprint),
        stage: launch.stage,
      }));
      byStage.set(launch.stage, distinct([...(byStage.get(launch.stage) ?? []), ...placed]));
    }
    // Each further round would wait as long again.
    if ([...check.errors.values()].some(({ kind }) => kind === 'timeout')) break;
  }
  const found = [...byStage.values()].flat().map(({ subject: _, ...finding }) => finding);
  const findings = waivers.apply(found);
  const isComplete = check.errors.size === 0;
  return {
    verdict: findings.some(isFault) ? 'fail' : isComplete ? 'pass' : 'error',
    findings: [...findings, ...(isComplete ? waivers.unused(found) : check.errors.values())],
  };
}

/** A failure that is known outranks a check that could not be made. */
export const withSanitizerReport = (result: Result, report: SanitizerReport): Result => ({
  ...result,
  verdict: result.verdict === 'pass' ? report.verdict : result.verdict,
  findings: [...result.findings, ...report.findings],
  sanitizer: report.verdict,
});

export const sanitizerApi = (context: EngineContext): SanitizerApi => ({
  sanitize: (request) =>
    context.lanes.run(request.lane, async (signal) => {
      const session = new Session(context, request, signal);
      const evaluation = session.evaluation().branch({ runners: SanitizerRunners });
      return sanitizeBlueprint(await session.blueprint(), evaluation);
    }),
});
