import type { Placed } from './params';
import type { Place } from './place';
import type { KernelFields } from './schema/stage';

type MapKey = 'defines' | 'overrides' | 'bind';

export interface Entry<T> extends Placed<T> {
  /** It was written for another shader, or for all of them, so this one need not know the name. */
  inherited: boolean;
}

/** The keys of one dispatch, in layers: the stage, its pass, then whatever varies them. */
export class KernelSpec {
  readonly #entries = new Map<MapKey, Map<string, unknown>>();

  constructor(readonly layers: readonly Entry<KernelFields>[]) {}

  get place(): Place {
    return (this.layers.findLast((layer) => !layer.inherited) ?? this.layers[0]).place;
  }

  /** A layer that names another shader only inherits from those before it. */
  with(fields: KernelFields, place: Place, inherited = false): KernelSpec {
    const replacesShader = fields.shader !== undefined && this.get('shader') !== undefined;
    const earlier = replacesShader
      ? this.layers.map((layer) => ({ ...layer, inherited: true }))
      : this.layers;
    return new KernelSpec([...earlier, { value: fields, place, inherited }]);
  }

  get<Key extends keyof KernelFields>(key: Key): Entry<NonNullable<KernelFields[Key]>> | undefined {
    const layer = this.layers.findLast(({ value }) => value[key] !== undefined);
    const value = layer?.value[key];
    return layer && value !== undefined
      ? { ...layer, value, place: layer.place.at(key) }
      : undefined;
  }

  entries<Key extends MapKey>(
    key: Key,
  ): ReadonlyMap<string, Entry<NonNullable<KernelFields[Key]>[string]>> {
    if (!this.#entries.has(key)) {
      const all = this.layers.flatMap((layer) =>
        Object.entries(layer.value[key] ?? {}).map(
          ([name, value]) => [name, { ...layer, value, place: layer.place.at(key, name) }] as const,
        ),
      );
      this.#entries.set(key, new Map(all));
    }
    return this.#entries.get(key) as Map<string, Entry<NonNullable<KernelFields[Key]>[string]>>;
  }

  /** One kernel in place of several sees the keys of them all. */
  static merged(specs: readonly KernelSpec[]): KernelSpec {
    return new KernelSpec(specs.flatMap(({ layers }) => layers));
  }
}

/** Names that the case gives for a shader's variables. Some kernel must turn out to know each. */
export class OfferedNames {
  readonly #unknown = new Map<string, () => Error>();
  readonly #known = new Set<string>();

  offer({ place }: Placed<unknown>, refusal: (() => Error) | undefined): void {
    const key = JSON.stringify(place.path);
    if (refusal) this.#unknown.set(key, refusal);
    else this.#known.add(key);
  }

  check(): void {
    for (const [key, refusal] of this.#unknown) if (!this.#known.has(key)) throw refusal();
  }
}
