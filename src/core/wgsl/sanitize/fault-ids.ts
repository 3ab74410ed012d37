import { NONE } from './discarding';
import type { Shadow } from './shadow';
import type { SharedVariable, Site } from './shared-variable';

/**
 * The lowest id, the complement of the highest, and two words on the lowest. Every check inlines a
 * merge, and drivers take far longer over copies of a struct, or over a branch within a branch.
 */
export const NUMBERED_FAULT = `alias $Data = array<u32, 2>;
alias $Fault = vec4u;
const $CLEAN = $Fault(${NONE}, ${NONE}, 0u, 0u);
fn $merge(a: $Fault, b: $Fault) -> $Fault { return $Fault(min(a.xy, b.xy), select(a.zw, b.zw, b.x < a.x)); }`;

/** An access to shared memory, and the one that it races with. Without that, it read what nothing wrote. */
export interface SharedFault {
  shadow: Shadow;
  variable: SharedVariable;
  site: Site;
  other?: Site;
}

/** The two accesses may touch different components of one vector. */
export const isCarried = ({ site, other }: SharedFault): boolean =>
  site.touch === 'carry' || other?.touch === 'carry';

/** Numbers the faults that shared memory can show: unwritten reads first, then races. */
export class FaultIds {
  readonly firstRace: number;
  readonly end: number;
  readonly #sites: SharedFault[];
  readonly #races = new Map<Site, number>();

  constructor(
    shadows: Shadow[],
    readonly first: number,
  ) {
    this.#sites = shadows.flatMap((shadow) =>
      [...shadow.variables.values()].flatMap((variable) =>
        variable.sites.map((site) => ({ shadow, variable, site })),
      ),
    );
    this.end = this.firstRace = first + this.#sites.length;
    for (const { variable, site } of this.#sites) {
      this.#races.set(site, this.end);
      this.end += variable.sites.length;
    }
  }

  unwritten(site: Site): string {
    return `${this.first + this.#sites.findIndex((fault) => fault.site === site)}u`;
  }

  /** WGSL for the id of a race with the access that the word `other` stands for. */
  race(shadow: Shadow, site: Site, other: string): string {
    return `${this.#firstRaceOf(site) - 1}u + ((${other} & ${shadow.masks.site}) >> 1u)`;
  }

  faultOf(id: number): SharedFault {
    if (id < this.firstRace) return this.#sites[id - this.first];
    const fault =
      this.#sites[this.#sites.findLastIndex(({ site }) => this.#firstRaceOf(site) <= id)];
    return { ...fault, other: fault.variable.sites[id - this.#firstRaceOf(fault.site)] };
  }

  #firstRaceOf(site: Site): number {
    return this.#races.get(site) as number;
  }
}
