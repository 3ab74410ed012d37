import type { GlobalVarElem, Type } from 'wesl/core';
import type { Position } from '../shader';
import { cellSize, scalarCount, type Footprint } from './cells';

/**
 * `carry` is the read of a whole vector that a store to one component may make, to write it back.
 * `publish` and `observe` are atomic stores and loads, which no race involves.
 */
export type Touch = 'read' | 'carry' | 'write' | 'publish' | 'observe';

/** The reads, or the writes, of one variable on one line. */
export interface Site extends Position {
  touch: Touch;
  /** For a matrix, which a subgroup loads or stores as one. */
  bySubgroup: boolean;
  /** Counts from 1 within the variable. */
  number: number;
}

/** A variable that invocations share. Its shadow has some words for each of its cells. */
export class SharedVariable {
  readonly sites: Site[] = [];
  readonly footprints: Footprint[] = [];
  /** A built-in writes it in a way that the shadow does not see. */
  writtenUnseen = false;
  /** The index of its first word in the shadow of its address space. */
  offset = 0;

  constructor(
    readonly node: GlobalVarElem,
    readonly name: string,
    readonly type: Type,
    readonly runtimeLength: number | undefined,
  ) {}

  site(position: Position, touch: Touch, bySubgroup = false): Site {
    const { file, line } = position;
    let site = this.sites.find(
      (it) =>
        it.file === file && it.line === line && it.touch === touch && it.bySubgroup === bySubgroup,
    );
    if (!site)
      this.sites.push((site = { ...position, touch, bySubgroup, number: this.sites.length + 1 }));
    return site;
  }

  sitesThat(...touches: Touch[]): Site[] {
    return this.sites.filter(({ touch }) => touches.includes(touch));
  }

  get cellSize(): number {
    return cellSize(this.footprints);
  }

  get cells(): number {
    return Math.ceil(scalarCount(this.type, this.runtimeLength) / this.cellSize);
  }
}
