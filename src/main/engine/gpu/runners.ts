import { adapterKey } from '../../../core/case/schedule';
import type { AdapterDetails, AdapterSetting } from '../../../core/protocol/run';
import type { Service } from '../context';
import { startRunner, type Manner } from './discovery';
import type { Runner } from './runner';

class Station {
  #starting?: Promise<Runner>;
  #runner?: Runner;
  #queue: Promise<unknown> = Promise.resolve();
  /** Outlives the runner, so that cached results can be reported without a device. */
  adapter?: AdapterDetails;

  constructor(
    readonly setting: AdapterSetting,
    readonly manner: Manner,
  ) {}

  live(): Promise<Runner> {
    if (this.#runner?.child.alive) return Promise.resolve(this.#runner);
    this.#starting ??= startRunner(this.setting, this.manner)
      .then((runner) => {
        this.adapter = runner.adapter;
        return (this.#runner = runner);
      })
      .finally(() => (this.#starting = undefined));
    return this.#starting;
  }

  use<T>(signal: AbortSignal, job: (runner: Runner) => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      signal.throwIfAborted();
      return job(await this.live());
    });
    this.#queue = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  close(): void {
    this.#runner?.close();
    void this.#starting?.then(
      (runner) => runner.close(),
      () => undefined,
    );
  }
}

/** One runner for each adapter setting, started on demand and again after it dies. */
export class Runners implements Service {
  protected readonly manner: Manner = {};
  readonly #stations = new Map<string, Station>();

  async adapter(setting: AdapterSetting): Promise<AdapterDetails> {
    const station = this.#station(setting);
    return station.adapter ?? (await station.live()).adapter;
  }

  /** Starts the device ahead of its use. If that fails, the first launch says so. */
  warmUp(setting: AdapterSetting): void {
    this.adapter(setting).catch(() => undefined);
  }

  /** Gives the job the runner to itself. */
  use<T>(
    setting: AdapterSetting,
    signal: AbortSignal,
    job: (runner: Runner) => Promise<T>,
  ): Promise<T> {
    return this.#station(setting).use(signal, job);
  }

  close(): void {
    for (const station of this.#stations.values()) station.close();
  }

  #station(adapter: AdapterSetting): Station {
    const key = adapterKey({ adapter });
    const station = this.#stations.get(key) ?? new Station(adapter, this.manner);
    this.#stations.set(key, station);
    return station;
  }
}
