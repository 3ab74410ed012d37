import { LRUCache } from 'lru-cache';
import { buildBlueprint, type Blueprint } from '../../../core/case/blueprint';
import type { Change } from '../../../core/case/change';
import type { Launch } from '../../../core/case/graph';
import { UnreadableShader } from '../../../core/case/kernel';
import { loadCase, readCase, type CaseDocument, type Loaded } from '../../../core/case/load';
import { refuseUnusedDefines, refuseUnusedOverrides } from '../../../core/case/unused-overrides';
import { InputError, KernelscopeError } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import type { Result } from '../../../core/protocol/result';
import type { AdapterSetting, RunRequest, Variant } from '../../../core/protocol/run';
import type { EngineContext } from '../context';
import { compileFindings } from '../gpu/launching';
import type { Deadline } from '../gpu/runner';
import { Runners } from '../gpu/runners';
import { Evaluation } from './evaluation';
import { EngineHost, type ModulePolicy } from './host';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** Parsing a case takes longer than running a small one again. */
const documents = new LRUCache<string, CaseDocument>({ max: 32 });

/** What a variant may change without moving the references. */
export type KernelVariant = Pick<
  Variant,
  'defines' | 'overrides' | 'sources' | 'standIns' | 'ownIncludes' | 'swap'
>;

export const launchesOf = ({ stages }: Blueprint): Launch[] =>
  stages.flatMap(({ launch }) => launch ?? []);

/** One request's view of its case: the texts, the files, and the blueprints made from them. */
export class Session {
  readonly host: EngineHost;
  readonly adapter: AdapterSetting;
  readonly deadline: Deadline;
  /** Set as far as the case could be read, for the outline of one that cannot run. */
  document?: CaseDocument;
  withFiles?: Loaded;
  #loaded?: Promise<Loaded>;
  #original?: Promise<Blueprint>;

  constructor(
    readonly context: EngineContext,
    readonly request: RunRequest,
    signal: AbortSignal,
    policy: ModulePolicy = request.trusted ? 'run' : 'refuse',
  ) {
    this.adapter = request.adapter ?? {};
    this.deadline = { signal, timeoutSeconds: request.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS };
    this.host = new EngineHost(context, request.texts, policy, this.deadline);
  }

  loaded(): Promise<Loaded> {
    this.#loaded ??= (async () => {
      const key = JSON.stringify([this.request.case, this.host.readText(this.request.case)]);
      this.document = documents.get(key) ?? readCase(this.request.case, this.host);
      documents.set(key, this.document);
      this.withFiles = await loadCase(this.document, this.request.variant ?? {}, this.host);
      return this.withFiles;
    })();
    return this.#loaded;
  }

  /** The case with the request's params and files, and its own kernels. */
  original(): Promise<Blueprint> {
    this.#original ??= this.build([]).then((blueprint) => {
      const { variant = {}, acceptsUnused } = this.request;
      if (this.document && !acceptsUnused) refuseUnusedOverrides(this.document, variant, blueprint);
      return blueprint;
    });
    return this.#original;
  }

  /** The case as the request asks for it, or with another variant of its kernels. */
  async blueprint(variant: KernelVariant = this.request.variant ?? {}): Promise<Blueprint> {
    const { defines, overrides, sources, standIns, ownIncludes, swap } = variant;
    const original = await this.original();
    if (!(defines ?? overrides ?? sources ?? standIns ?? swap)) return original;
    return this.variantOf({ defines, overrides, sources, standIns, ownIncludes, swap }, original);
  }

  /** The case with a change that the user has spelt out, all of which must be of some use. */
  async variantOf(value: Change['value'], original: Blueprint): Promise<Blueprint> {
    const { root } = await this.loaded();
    const blueprint = await this.build([{ value, place: root }], original);
    const texts = this.host.paths.map((path) => this.host.readText(path) ?? '');
    refuseUnusedDefines({ value, place: root }, texts);
    return blueprint;
  }

  async build(changes: readonly Change[], original?: Blueprint): Promise<Blueprint> {
    const loaded = await this.loaded();
    const params = { value: { params: this.request.variant?.params }, place: loaded.root };
    try {
      return buildBlueprint(loaded, {
        adapter: this.adapter,
        changes: [params, ...changes],
        original,
        hasChallenges: changes.length === 0,
      });
    } catch (error) {
      if (error instanceof UnreadableShader && this.host.policy !== 'check')
        await this.#askDevice(error);
      throw error;
    }
  }

  /** For the end of a run, since rivals, refusals and a module's functions read texts late. */
  refuseUnreadTexts({ verdict }: Result): void {
    const { rivals, refusals } = this.document?.spec ?? {};
    // These run only once every other row passes.
    const hasStoppedEarly = verdict !== 'pass' && (rivals ?? refusals) !== undefined;
    const file = this.request.usesAllTexts && !hasStoppedEarly ? this.host.unread.at(0) : undefined;
    if (file === undefined) return;
    throw new InputError({
      file,
      problem: `a text is given for ${file}, and the case never reads that path as text`,
      remedy: suggestName(file, this.host.paths),
    });
  }

  evaluation(): Evaluation {
    return new Evaluation(this.context, { ...this.deadline, fresh: this.request.fresh });
  }

  /** The device's own errors come first. Where it has none, the parser's limit stands. */
  async #askDevice({ shader }: UnreadableShader): Promise<void> {
    const errors = await this.context
      .service(Runners)
      .use(this.adapter, this.deadline.signal, (runner) =>
        runner.watched(
          this.deadline,
          () => ({ message: 'Compiling' }),
          (remote) => remote.validate(shader.text),
        ),
      );
    if (errors.length > 0) throw new KernelscopeError(...compileFindings(errors, shader));
  }
}
