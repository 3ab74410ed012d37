import { fileName, InputError } from '../errors';
import { suggestName } from '../nearest-name';
import type { Setting } from '../protocol/run';
import { isBooleanSetting } from './condition';
import { numberOrText, type Scope } from './expression';
import { placeTensors } from './layout';
import type { Loaded } from './load';
import type { Place } from './place';

export interface Placed<T> {
  value: T;
  place: Place;
}

const MAX_DEPTH = 200;

/** Values that are worked out on first use, and may use each other in any order. */
export class LazyValues<T> {
  readonly #known = new Map<string, T>();
  readonly #pending = new Set<string>();

  get(name: string, place: Place, compute: () => T): T {
    const known = this.#known.get(name);
    if (known !== undefined) return known;
    if (this.#pending.has(name)) {
      throw place.error({
        problem: `it depends on itself: ${[...this.#pending, name].join(' → ')}`,
      });
    }
    if (this.#pending.size >= MAX_DEPTH)
      throw place.error({ problem: `its definition is more than ${MAX_DEPTH} names deep` });
    this.#pending.add(name);
    try {
      const value = compute();
      this.#known.set(name, value);
      return value;
    } finally {
      this.#pending.delete(name);
    }
  }
}

/** Such as `e4m3` or `vec4<f32>`. Anything else must be an expression, so that a slip is reported. */
const WORD = /^[\w.]+(<[\w<>, ]+>)?$/;

/** The params of a case: what it declares, what replaces that, and its captures' header fields. */
export class Params implements Scope {
  /** The names that something has asked for. Listing them all does not count. */
  readonly read = new Set<string>();
  readonly #declared = new Map<string, Placed<Setting>>();
  readonly #values = new LazyValues<number | string>();
  readonly #booleans = new LazyValues<boolean>();

  constructor(
    readonly loaded: Loaded,
    replacements: readonly Placed<Record<string, Setting>>[],
    readonly tensor: Scope['tensor'],
  ) {
    for (const [name, value] of Object.entries(loaded.spec.params ?? {})) {
      this.#declared.set(name, { value, place: loaded.root.at('params', name) });
    }
    for (const [name, [value]] of Object.entries(loaded.spec.each ?? {})) {
      const place = loaded.root.at('each', name);
      if (this.#declared.has(name)) throw place.error({ problem: 'it is under "params" too' });
      this.#declared.set(name, { value, place });
    }
    for (const { value: settings, place } of replacements) {
      for (const [name, value] of Object.entries(settings)) {
        if (!this.names().includes(name)) {
          throw place.at(name).unavailable({
            problem: `the case has no param "${name}"`,
            remedy: suggestName(name, this.names()),
          });
        }
        this.#declared.set(name, { value, place: place.at(name) });
      }
    }
  }

  names(): string[] {
    const fields = [...this.loaded.captures.values()].flatMap(({ header }) => [...header.keys()]);
    return [...new Set([...fields, ...this.#declared.keys()])];
  }

  value(name: string): number | string | undefined {
    this.read.add(name);
    return this.#evaluate(name);
  }

  /** A switch stays one where `--set` gives it as 0. */
  isBoolean(name: string): boolean {
    const declared = this.#declared.get(name);
    if (!declared) return false;
    const { params, each } = this.loaded.spec;
    const own = each?.[name] ?? [params?.[name]];
    const isSwitch = own.every((value) => typeof value === 'boolean');
    return this.#booleans.get(
      name,
      declared.place,
      () => isSwitch || isBooleanSetting(declared.value, this),
    );
  }

  #evaluate(name: string): number | string | undefined {
    const declared = this.#declared.get(name);
    if (!declared)
      return [...this.loaded.captures.values()]
        .find(({ header }) => header.has(name))
        ?.header.get(name);
    const { value, place } = declared;
    return this.#values.get(name, place, () =>
      typeof value === 'string' && WORD.test(value)
        ? numberOrText(value, this)
        : place.number(value, this),
    );
  }

  all(): Record<string, Setting> {
    return Object.fromEntries(this.names().map((name) => [name, this.#evaluate(name) ?? '']));
  }

  /** Refuses captures whose headers disagree with each other or with the case. */
  checkHeaders(): void {
    const captures = [...this.loaded.captures.values()];
    for (const { header, layout, source } of captures) {
      const expected = new Map([...header.keys()].map((name) => [name, Number(this.value(name))]));
      const odd = [...header.keys()].filter(
        (name) => !Object.is(header.get(name), expected.get(name)),
      );
      if (odd.length === 0) continue;
      const fields = (values: ReadonlyMap<string, number>): string =>
        odd.map((name) => `${name} = ${String(values.get(name))}`).join(', ');
      const others = captures
        .filter((other) => other.source !== source)
        .map((other) => fileName(other.source.name));
      throw new InputError({
        file: source.name,
        expected: `${placeTensors(layout, expected, source).size} bytes with ${fields(expected)}`,
        found: `${source.size} bytes with ${fields(header)}`,
        remedy:
          others.length > 0
            ? `It is not from the same run as ${others.join(' and ')}, or a param contradicts it.`
            : 'A param contradicts its header.',
      });
    }
  }
}
