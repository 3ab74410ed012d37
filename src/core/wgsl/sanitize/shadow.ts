import type { GlobalVarElem, Type } from 'wesl/core';
import { product, type Kernel } from '../rewrite/kernel';
import { word } from '../rewrite/records';
import type { Position } from '../shader';
import { cellSize, scalarCount, type Footprint } from './cells';

/** `publish` and `observe` are atomic stores and loads, which no race involves. */
export type Touch = 'read' | 'write' | 'publish' | 'observe';

/** The reads, or the writes, of one variable on one line. */
export interface Site extends Position {
  touch: Touch;
  /** Counts from 1 within the variable. */
  number: number;
}

export const bitsFor = (count: number): number => 32 - Math.clz32(Math.max(count, 1) - 1);

const mask = (bits: number, shift: number): string => `${(2 ** bits - 1) * 2 ** shift}u`;

/** A variable that invocations share. Each of its cells has its last writer and two readers. */
export class SharedVariable {
  readonly sites: Site[] = [];
  readonly footprints: Footprint[] = [];
  /** A built-in writes it in a way that the shadow does not see. */
  writtenUnseen = false;
  /** The first of the fault ids: one for each pair of sites, and for each site with "nobody". */
  firstId = 0;
  /** The index of its first word in the shadow of its address space. */
  offset = 0;

  constructor(
    readonly node: GlobalVarElem,
    readonly name: string,
    readonly type: Type,
    readonly runtimeLength: number | undefined,
  ) {}

  site(position: Position, touch: Touch): Site {
    const { file, line } = position;
    let site = this.sites.find((it) => it.file === file && it.line === line && it.touch === touch);
    if (!site) this.sites.push((site = { ...position, touch, number: this.sites.length + 1 }));
    return site;
  }

  get cellSize(): number {
    return cellSize(this.footprints);
  }

  get wordsPerCell(): number {
    return this.sites.some(({ touch }) => touch === 'read') ? 3 : 1;
  }

  get words(): number {
    return (
      Math.ceil(scalarCount(this.type, this.runtimeLength) / this.cellSize) * this.wordsPerCell
    );
  }

  get idCount(): number {
    return this.sites.length * (this.sites.length + 1);
  }

  /** Add the number of the other site, or 0 where nothing has written the cell. */
  idOf(site: Site): number {
    return this.firstId + (site.number - 1) * (this.sites.length + 1);
  }

  sitesOf(id: number): { site: Site; other?: Site } {
    const width = this.sites.length + 1;
    const other = (id - this.firstId) % width;
    const site = this.sites[Math.floor((id - this.firstId) / width)];
    return { site, other: other > 0 ? this.sites[other - 1] : undefined };
  }
}

/**
 * The shadow of one address space. A word says who last touched a cell; from the top bit down:
 * workgroup (storage only), barriers passed, invocation, site, and one flag. Two accesses race if
 * they come from two workgroups, or from two invocations that had passed as many barriers. That
 * rests on no schedule: whichever comes second finds the word of the first.
 */
export class Shadow {
  readonly variables = new Map<GlobalVarElem, SharedVariable>();
  hasBarrier = false;

  constructor(
    readonly space: 'workgroup' | 'storage',
    readonly kernel: Kernel,
  ) {}

  get #bits(): { site: number; local: number; epoch: number; group: number } {
    const most = Math.max(0, ...[...this.variables.values()].map(({ sites }) => sites.length));
    const site = bitsFor(most + 1) + 1;
    const local = bitsFor(product(this.kernel.workgroupSize));
    const group = this.space === 'storage' ? bitsFor(product(this.kernel.dispatch.workgroups)) : 0;
    const hasEpoch = this.space === 'workgroup' || this.hasBarrier;
    return { site, local, group, epoch: hasEpoch ? Math.max(32 - site - local - group, 2) : 0 };
  }

  /** Whether a word can tell all the invocations apart. */
  get fits(): boolean {
    const { site, local, group, epoch } = this.#bits;
    return site + local + group + epoch <= 32;
  }

  get barrierLimit(): number {
    return 2 ** this.#bits.epoch - 2;
  }

  /** Gives each variable its place, and returns the words that they take. */
  arrange(): number {
    let words = 0;
    for (const variable of this.variables.values()) {
      variable.offset = words;
      words += variable.words;
    }
    return words;
  }

  /** Who made the access that a shadow word stands for. */
  owner(bits: number, ownGroup: number): { group: number; local: number } {
    const { site, local, epoch } = this.#bits;
    const group =
      this.space === 'storage' ? Math.floor(bits / 2 ** (site + local + epoch)) : ownGroup;
    return { group, local: Math.floor(bits / 2 ** site) % 2 ** local };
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

  declarations(start: number, overflowWord: number): string {
    const { space } = this;
    const { site, local, epoch } = this.fits ? this.#bits : { site: 1, local: 0, epoch: 0 };
    const me = `$me_${space}`;
    const used = site + local + epoch;
    const isForeign =
      space === 'storage' && used < 32 ? `(((other ^ ${me}) >> ${used}u) != 0u)` : 'false';
    const isPeer = `(((other ^ ${me}) >> ${site}u) - 1u < ${mask(local, 0)})`;
    const interval = mask(32 - site - local, site + local);
    const advance = `${me} += ${2 ** (site + local) % 2 ** 32}u;
  if ((${me} & ${mask(epoch, site + local)}) == 0u) {
    $extent_${space} = 0u;
    atomicStore(${word(overflowWord)}, 1u);
  }`;
    const cell = (index: number): string => word(`${start + index}u + at`);
    const race = (other: string): string =>
      `$raise_firm($clashes_${space}(${other}), id + ((${other} & ${mask(site, 0)}) >> 1u), cell, ${other});`;
    const unwritten = '$raise_pending(needsWriter & (writer == 0u), id, cell, 0u);';
    const settled =
      epoch > 0
        ? `((second & (${interval} | 1u)) == ((${me} & ${interval}) | 1u))`
        : '(second != 0u)';
    const access = (name: string, body: string): string => `
fn $${name}_${space}(index: u32, cell: u32, site: u32, id: u32, needsWriter: bool, hasReaders: bool) {
  let at = index + $origin_${space};
  let key = ${me} | (site << 1u);
  if (${space === 'storage' ? 'at' : 'index'} < $extent_${space}) { ${body} }
}`;
    return `
var<private> ${me}: u32;
var<private> $origin_${space}: u32;
var<private> $extent_${space}: u32;
fn $barrier_${space}() { ${epoch > 0 ? advance : ''} }
fn $foreign_${space}(other: u32) -> bool { return (other != 0u) & ${isForeign}; }
fn $clashes_${space}(other: u32) -> bool { return $foreign_${space}(other) | ((other != 0u) & ${isPeer}); }
${access(
  'read',
  // Once two invocations have read a cell, any writer clashes with one: more readers add nothing.
  `let second = atomicLoad(${cell(2)});
    if (!${settled}) {
      let previous = atomicExchange(${cell(1)}, key);
      let writer = atomicLoad(${cell(0)});
      if ($clashes_${space}(previous) & !$foreign_${space}(second)) {
        atomicStore(${cell(2)}, previous | u32(!needsWriter | (writer != 0u)));
      }
      ${race('writer')}
      ${unwritten}
    }`,
)}
${access(
  'write',
  `let writer = atomicExchange(${cell(0)}, key);
    ${race('writer')}
    if (hasReaders) {
      let first = atomicLoad(${cell(1)});
      let second = atomicLoad(${cell(2)});
      let reader = select(second, first, $clashes_${space}(first));
      ${race('reader')}
    }`,
)}
${access('publish', `atomicStore(${cell(0)}, key);`)}
${access('observe', `let writer = atomicLoad(${cell(0)}); ${unwritten}`)}`;
  }
}
