import { LRUCache } from 'lru-cache';
import { buildBlueprint, type Blueprint } from '../../../core/case/blueprint';
import type { Change } from '../../../core/case/change';
import type { Launch } from '../../../core/case/graph';
import { UnreadableShader } from '../../../core/case/kernel';
import { loadCase, readCase, type CaseDocument, type Loaded } from '../../../core/case/load';
import { KernelscopeError } from '../../../core/errors';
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
      return loadCase(this.document, this.request.variant ?? {}, this.host);
    })();
    return this.#loaded;
  }

  /** The case with the request's params and files, and its own kernels. */
  original(): Promise<Blueprint> {
    return (this.#original ??= this.build([]));
  }

  /** The case as the request asks for it, or with another variant of its kernels. */
  async blueprint(variant: KernelVariant = this.request.variant ?? {}): Promise<Blueprint> {
    const { defines, overrides, sources, standIns, ownIncludes, swap } = variant;
    const original = await this.original();
    if (!(defines ?? overrides ?? sources ?? standIns ?? swap)) return original;
    return this.build(
      [
        {
          value: { defines, overrides, sources, standIns, ownIncludes, swap },
          place: (await this.loaded()).root,
        },
      ],
      original,
    );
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
