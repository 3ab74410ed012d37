import type { ExpressionElem, FunctionCallExpression, Statement } from 'wesl/core';
import { calleeOf } from '../parse';
import { spaceOf } from '../rewrite/kernel';
import { forEachPart, matrixFits, type MatrixAccess } from '../rewrite/matrix-access';
import {
  asParameters,
  placeText,
  placeType,
  typeText,
  withinRange,
  type Place,
} from '../rewrite/place';
import { isAtomicAccess } from '../rewrite/rewriter';
import type { Store } from '../rewrite/statements';
import { builtinUse } from '../uses';
import { footprintOf, type Footprint } from './cells';
import { DiscardingRewriter } from './discarding';
import { FaultIds } from './fault-ids';
import type { SanitizerFinding } from './findings';
import { Shadow } from './shadow';
import type { SharedVariable, Site, Touch } from './shared-variable';

const BARRIERS = new Map([
  ['workgroupBarrier', 'workgroup'],
  ['storageBarrier', 'storage'],
] as const);

const firstCell = (start: number, { terms }: Footprint, cellSize: number): string =>
  [
    `${start / cellSize}u`,
    ...terms.map(({ index, stride }) => `u32(${index}) * ${stride / cellSize}u`),
  ].join(' + ');

/** Mirrors each access to shared memory in its shadow, in a way that a subclass gives. */
export abstract class MirroringRewriter extends DiscardingRewriter {
  readonly shadows = {
    workgroup: new Shadow('workgroup', this.kernel),
    storage: new Shadow('storage', this.kernel),
  };

  protected abstract wordsPerCell(variable: SharedVariable): number;

  /** Statements for an access to the cell number `cell`. It is asked once all sites are known. */
  protected abstract mirror(shadow: Shadow, variable: SharedVariable, site: Site): string;

  /** The place with whatever checks its indices need. */
  protected checked(place: Place, _node: ExpressionElem, _writes: boolean): Place {
    return place;
  }

  protected numberFaults(first: number): FaultIds {
    return new FaultIds(Object.values(this.shadows), first);
  }

  /** A note on the whole dispatch. */
  protected noteOnEntry(message: string): SanitizerFinding {
    return { kind: 'note', message, subject: message, ...this.positionOf(this.kernel.entry.name) };
  }

  /** Storage that the kernel only reads, or only touches atomically, cannot race. */
  protected shared(place: Place): { shadow: Shadow; variable: SharedVariable } | undefined {
    const node = place.variable;
    const space = node && spaceOf(node);
    if (!node || (space !== 'workgroup' && space !== 'storage')) return undefined;
    const canRace = this.kernel.reach.uses.get(node)?.writes && placeType(place).kind !== 'atomic';
    if (space === 'storage' && !canRace) return undefined;
    const shadow = this.shadows[space];
    return { shadow, variable: shadow.variableOf(node, place) };
  }

  #mirrorCell(shadow: Shadow, variable: SharedVariable, site: Site): string {
    const index = `${variable.offset}u + cell * ${this.wordsPerCell(variable)}u`;
    return shadow.ifHeld(index, this.mirror(shadow, variable, site));
  }

  /** A statement that mirrors the access, or none. It reads the place's indices again. */
  protected touch(place: Place, node: ExpressionElem, touch: Touch): string {
    const shared = this.shared(place);
    if (!shared) return '';
    const { shadow, variable } = shared;
    const site = variable.site(this.positionOf(node), touch);
    const { inner, parameters, values } = asParameters(place);
    const footprint = footprintOf(inner);
    variable.footprints.push(footprint);
    const name = this.uniqueName('touch');
    this.helper(name, () => {
      const { cellSize } = variable;
      const body = this.#mirrorCell(shadow, variable, site);
      const runs = footprint.runs.map(({ start, count }) => {
        const first = firstCell(start, footprint, cellSize);
        return count === cellSize
          ? `{ let cell = ${first}; ${body} }`
          : `for (var k = 0u; k < ${count / cellSize}u; k++) { let cell = k + ${first}; ${body} }`;
      });
      return `fn ${name}(${parameters.join(', ')}) { if (${withinRange(inner)}) { ${runs.join(' ')} } }`;
    });
    return `${name}(${values.join(', ')});`;
  }

  /** Statements that follow the load or store of a matrix. */
  protected afterMatrix(access: MatrixAccess, array: Place): string {
    const shared = this.shared(array);
    if (!shared) return '';
    const { shadow, variable } = shared;
    const { node, writes, scalars, lineScalars } = access;
    const site = variable.site(this.positionOf(node), writes ? 'write' : 'read', true);
    const { inner, parameters, values } = asParameters(array);
    const { runs, terms } = footprintOf(inner);
    const [{ start }] = runs;
    const line = {
      runs: [{ start, count: lineScalars }],
      terms: [...terms, { index: '$first', stride: scalars }],
    };
    variable.footprints.push(line);
    const name = this.uniqueName('touch');
    this.helper(name, () => {
      const { cellSize } = variable;
      const body = `let cell = $part + ${firstCell(start, line, cellSize)}; ${this.#mirrorCell(shadow, variable, site)}`;
      const cells = shadow.asSubgroup(forEachPart(access, lineScalars / cellSize, body));
      return `fn ${name}(${[...parameters, '$offset: u32', '$stride: u32'].join(', ')}) {
  if (${withinRange(inner)} & ${matrixFits(access)}) { ${cells} }
}`;
    });
    return `${name}(${[...values, '$offset', '$stride'].join(', ')});`;
  }

  protected override load(place: Place, node: ExpressionElem): string {
    const checked = this.checked(place, node, false);
    if (!this.shared(place)) return placeText(checked);
    const body = (inner: Place): string =>
      `${this.touch(inner, node, 'read')} return ${placeText(inner)};`;
    return this.callHelper(checked, typeText(placeType(place)), body);
  }

  protected override store(store: Store): string {
    const { place, target, operator } = store;
    const read = operator === '=' ? '' : this.touch(place, target, 'read');
    const text = super.store({ ...store, place: this.checked(place, target, true) });
    const isComponent = place.steps.at(-1)?.of.kind === 'vector';
    const vector = { ...place, steps: place.steps.slice(0, -1) };
    const carry = isComponent ? this.touch(vector, target, 'carry') : '';
    return read + carry + text + this.touch(place, target, 'write');
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    const access = this.matrixAccess(node, name);
    if (!access && !isAtomicAccess(name)) return super.callBuiltin(node, name);
    const [pointer] = node.arguments;
    const place = this.checked(this.place(pointer), pointer, builtinUse(name).writes);
    if (access) return this.callMatrix(access, place, (inner) => this.afterMatrix(access, inner));
    const kind = name === 'atomicStore' || name === 'atomicExchange' ? 'publish' : 'observe';
    return this.callAtomic(node, place, (inner) => {
      const touch = this.touch(inner, pointer, kind);
      // Like the load itself, the look at its shadow lies between two barriers.
      return name === 'workgroupUniformLoad'
        ? `$barrier_workgroup(); ${touch} workgroupBarrier();`
        : touch;
    });
  }

  protected override statement(node: Statement): string {
    const text = super.statement(node);
    const callee = node.kind === 'call' ? calleeOf(node.call) : undefined;
    const space = BARRIERS.get(callee?.originalName as 'workgroupBarrier');
    if (!space) return text;
    this.shadows[space].hasBarrier = true;
    return `${text} $barrier_${space}();`;
  }
}
