import type { Launch, Value } from '../../../core/case/graph';
import { adapterKey, schedule } from '../../../core/case/schedule';
import { poisonTwins, type Twins } from '../../../core/compare/poison';
import { readBytes } from '../../../core/tensor/read';
import type { Tensor } from '../../../core/tensor/tensor';
import type { EngineContext, Service } from '../context';
import { checkLaunch, runLaunches } from '../gpu/launching';
import type { Deadline } from '../gpu/runner';
import { Runners } from '../gpu/runners';
import { Recent, startRun } from '../recent';
import { checkIndirectCounts } from './indirect';

const VALUE_BUDGET_BYTES = 2 ** 30;

/** Values and finished launches of recent runs, by key. */
class Computed implements Service {
  readonly values = new Recent<Twins>(VALUE_BUDGET_BYTES);
  readonly launches = new Recent<true>(Infinity);

  close(): void {
    // Only memory is held.
  }
}

export async function sameBytes(a: Tensor, b: Tensor): Promise<boolean> {
  return a === b || Buffer.compare(await readBytes(a), await readBytes(b)) === 0;
}

export interface EvaluationSettings extends Deadline {
  /** Runs every kernel again, whatever earlier runs have left. */
  fresh?: boolean;
  /** Runs with one poison alone, for work that judges no output. Nothing of it is kept. */
  once?: boolean;
  /** A subclass has runners of its own, for work that must not hold up or kill the warm one. */
  runners?: typeof Runners;
}

/** Computes values of the graph on demand, and holds them for as long as it lives. */
export class Evaluation {
  readonly #values = new Map<string, Twins>();
  readonly #finished = new Set<string>();
  readonly #computed: Computed;

  /** An evaluation with a `parent` borrows what that has from the host, and leaves no trace of its kernels. */
  constructor(
    readonly context: EngineContext,
    readonly settings: EvaluationSettings,
    readonly parent?: Evaluation,
  ) {
    this.#computed = context.service(Computed);
    if (parent) return;
    startRun();
    this.#computed.values.sweep();
    this.#computed.launches.sweep();
  }

  /** With `fresh`, every kernel runs again. Without, the branch starts from all that is known here. */
  branch(settings: Partial<EvaluationSettings> = {}): Evaluation {
    return new Evaluation(this.context, { ...this.settings, fresh: false, ...settings }, this);
  }

  /** A value that `evaluate` has been asked for. */
  readonly get = (value: Value): Twins => {
    const twins = this.#lookUp(value);
    if (!twins) throw new RangeError(`${value.name} has not been computed.`);
    return twins;
  };

  /** False too for a value that has not been computed. */
  readonly isFullyWritten = (value: Value): boolean => {
    const twins = this.#lookUp(value);
    return twins !== undefined && twins.twin === undefined;
  };

  async one(value: Value): Promise<Twins> {
    await this.evaluate([value]);
    return this.get(value);
  }

  /** Ask for many values in one call: the launches behind them then share one trip to the device. */
  async evaluate(values: readonly Value[], launches: readonly Launch[] = []): Promise<void> {
    const unfinished = launches.filter(({ key }) => !this.#hasFinished(key));
    const { waves, readBack } = schedule(
      [...values, ...unfinished],
      (value) => this.#lookUp(value) !== undefined,
    );
    const runners = this.context.service(this.settings.runners ?? Runners);
    for (const launch of waves.flatMap((wave) => wave.launches))
      await checkLaunch(launch, await runners.adapter(launch.adapter));

    for (const wave of waves) {
      for (const value of wave.values) this.#keep(value, await this.#compute(value));
      await checkIndirectCounts(wave.launches, this, ({ fromGpu }) => !fromGpu);
      for (const adapter of new Set(wave.launches.map(adapterKey))) {
        const group = wave.launches.filter((launch) => adapterKey(launch) === adapter);
        const job = {
          launches: group,
          known: this.get,
          isWanted: ({ key }: Value) => readBack.has(key),
          twice: !this.settings.once,
        };
        const outputs = await runners.use(group[0].adapter, this.settings.signal, (runner) =>
          runLaunches(runner, job, this.settings),
        );
        for (const launch of group) this.#finish(launch, outputs);
      }
    }
    this.settings.signal.throwIfAborted();
  }

  #hasFinished(key: string): boolean {
    if (this.#finished.has(key)) return true;
    if (this.settings.fresh) return false;
    return this.parent
      ? this.parent.#hasFinished(key)
      : this.#computed.launches.get(key) !== undefined;
  }

  #lookUp(value: Value): Twins | undefined {
    const own = this.#values.get(value.key);
    if (own || (value.fromGpu && this.settings.fresh)) return own;
    const twins = this.parent ? this.parent.#lookUp(value) : this.#computed.values.get(value.key);
    if (twins) this.#values.set(value.key, twins);
    return twins;
  }

  get #isShared(): boolean {
    return !this.parent && !this.settings.once;
  }

  #keep(value: Value, twins: Twins): void {
    this.#values.set(value.key, twins);
    if (value.fromGpu && !this.#isShared) return;
    const bytes = (twins.tensor.source.bytes?.length ?? 0) * (twins.twin ? 2 : 1);
    this.#computed.values.set(value.key, twins, bytes, !value.fromGpu);
  }

  #finish(launch: Launch, outputs: ReadonlyMap<string, Twins>): void {
    this.#finished.add(launch.key);
    if (this.#isShared) this.#computed.launches.set(launch.key, true);
    for (const value of launch.outputs.values()) {
      const twins = outputs.get(value.key);
      if (twins) this.#keep(value, twins);
    }
  }

  async #compute(value: Value): Promise<Twins> {
    const { source } = value;
    if (source.kind !== 'host') return poisonTwins(value);
    const { signal } = this.settings;
    signal.throwIfAborted();
    const inputs = source.inputs.map(this.get);
    const tensor = await source.compute(
      inputs.map((input) => input.tensor),
      signal,
    );
    if (inputs.every(({ twin }) => !twin)) return { tensor };
    const twin = await source.compute(
      inputs.map((input) => input.twin ?? input.tensor),
      signal,
    );
    return (await sameBytes(tensor, twin)) ? { tensor } : { tensor, twin };
  }
}
