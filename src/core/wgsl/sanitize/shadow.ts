import type { GlobalVarElem } from 'wesl/core';
import { product, type Kernel } from '../rewrite/kernel';
import type { Place } from '../rewrite/place';
import { word } from '../rewrite/records';
import { SharedVariable, type Site } from './shared-variable';

export type Space = 'workgroup' | 'storage';

/** Smaller dispatches and bindings get the shadow of these, and so share one compiled text. */
const LEAST = { groups: 16, length: 1024 };

const bitsFor = (count: number): number => 32 - Math.clz32(Math.max(count, 1) - 1);

const mask = (bits: number, shift: number): string => `${(2 ** bits - 1) * 2 ** shift}u`;

/**
 * The shadow of one address space. A word says who touched a cell; from the top bit down:
 * workgroup (storage only), barriers passed, invocation, site, and one flag. Two accesses race if
 * they come from two workgroups, or from two invocations that had passed as many barriers. That
 * rests on no schedule: whichever comes second finds the word of the first.
 */
export class Shadow {
  readonly variables = new Map<GlobalVarElem, SharedVariable>();
  hasBarrier = false;
  /** The index of its first word among the records. */
  start = 0;

  constructor(
    readonly space: Space,
    readonly kernel: Kernel,
  ) {}

  /** The workgroups that it has room for. */
  get groups(): number {
    return Math.max(product(this.kernel.dispatch.workgroups), LEAST.groups);
  }

  /** Adds the variable at its first access. */
  variableOf(node: GlobalVarElem, { name, baseType }: Place): SharedVariable {
    const length = this.kernel.runtimeLength(node);
    const room = length && Math.max(length, LEAST.length);
    const variable = this.variables.get(node) ?? new SharedVariable(node, name, baseType, room);
    this.variables.set(node, variable);
    return variable;
  }

  get #invocations(): number {
    return product(this.kernel.workgroupSize);
  }

  get #needed(): { site: number; local: number; epoch: number; group: number } {
    const sites = [...this.variables.values()].map((variable) => variable.sites);
    const most = Math.max(0, ...sites.map(({ length }) => length));
    const hasSubgroups = sites.flat().some(({ bySubgroup }) => bySubgroup);
    const site = bitsFor(most + 1) + 1;
    const local = bitsFor(this.#invocations * (hasSubgroups ? 2 : 1));
    const group = this.space === 'storage' ? bitsFor(this.groups) : 0;
    const hasEpoch = this.space === 'workgroup' || this.hasBarrier;
    return { site, local, group, epoch: hasEpoch ? Math.max(32 - site - local - group, 2) : 0 };
  }

  /** Whether a word can tell all the invocations apart. */
  get fits(): boolean {
    const { site, local, group, epoch } = this.#needed;
    return site + local + group + epoch <= 32;
  }

  get #bits(): { site: number; local: number; epoch: number; group: number } {
    return this.fits ? this.#needed : { site: 1, local: 0, epoch: 0, group: 0 };
  }

  get barrierLimit(): number {
    return 2 ** this.#bits.epoch - 2;
  }

  /** WGSL for the parts of a word. */
  get masks(): Record<'site' | 'local' | 'epoch' | 'group', string> {
    const { site, local, epoch, group } = this.#bits;
    return {
      site: mask(site - 1, 1),
      local: mask(local, site),
      epoch: mask(epoch, site + local),
      group: mask(group, site + local + epoch),
    };
  }

  /** WGSL for the word that stands for an access of this invocation, now. */
  key(site: Site): string {
    return `($me_${this.space} | ${2 * site.number}u)`;
  }

  /**
   * WGSL for a pointer to a word of the cell at `at`. An access must leave its word before it looks
   * for others', and atomics are relaxed: making the address depend on a result keeps that order.
   */
  word(index: number | string, after?: string): string {
    return word(`${this.start}u + at + ${index}${after ? ` + (${after} & $zero)` : ''}`);
  }

  /** Who made the access that a word stands for. */
  owner(bits: number, ownGroup: number): { group: number; local: number } {
    const { site, local, epoch } = this.#bits;
    const group =
      this.space === 'storage' ? Math.floor(bits / 2 ** (site + local + epoch)) : ownGroup;
    return { group, local: (Math.floor(bits / 2 ** site) % 2 ** local) % this.#invocations };
  }

  /**
   * Runs `body` in the name of the subgroup. Which invocation touches which element of a matrix is
   * up to the device, so a subgroup is none of its own invocations: its number follows all theirs.
   */
  asSubgroup(body: string): string {
    const me = `$me_${this.space}`;
    const actor = `(($leader + ${this.#invocations}u) << ${this.#bits.site}u)`;
    return `let $own = ${me}; ${me} = ($own & ~${this.masks.local}) | ${actor}; ${body} ${me} = $own;`;
  }

  /** Runs `body` with `at` set, if this launch holds the word with that index. */
  ifHeld(index: string, body: string): string {
    const { space } = this;
    return `let index = ${index};
  let at = index + $origin_${space};
  if (${space === 'storage' ? 'at' : 'index'} < $extent_${space}) { ${body} }`;
  }

  /**
   * `$origin` moves a word's index into the part of the shadow that this launch holds, and
   * `$extent` is the size of that part: 0 for a workgroup that is left to another launch.
   */
  begin(origin: string, extent: string): string {
    if (!this.fits) return '';
    const { site, local, epoch, group } = this.#bits;
    const { space } = this;
    const first = epoch > 0 ? 2 ** (site + local) : 0;
    const groupPart = group > 0 ? ` | ($group << ${site + local + epoch}u)` : '';
    return `$me_${space} = ${first}u | ($local << ${site}u)${groupPart};
  $origin_${space} = ${origin};
  $extent_${space} = ${extent};`;
  }

  declarations(overflowWord: number): string {
    const { space, masks } = this;
    const { site, local, epoch } = this.#bits;
    const me = `$me_${space}`;
    const advance = `${me} += ${2 ** (site + local) % 2 ** 32}u;
  if ((${me} & ${masks.epoch}) == 0u) {
    $extent_${space} = 0u;
    atomicStore(${word(overflowWord)}, 1u);
  }`;
    return `
var<private> ${me}: u32;
var<private> $origin_${space}: u32;
var<private> $extent_${space}: u32;
fn $barrier_${space}() { ${epoch > 0 ? advance : ''} }
fn $foreign_${space}(other: u32) -> bool { return (other != 0u) & (((other ^ ${me}) & ${masks.group}) != 0u); }
fn $peer_${space}(other: u32) -> bool { return (other != 0u) & (((other ^ ${me}) >> ${site}u) - 1u < ${mask(local, 0)}); }
fn $clashes_${space}(other: u32) -> bool { return $foreign_${space}(other) | $peer_${space}(other); }`;
  }
}
