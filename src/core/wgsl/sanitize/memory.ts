import type { ExpressionElem, FunctionCallExpression, Statement } from 'wesl/core';
import { calleeOf } from '../parse';
import { spaceOf } from '../rewrite/kernel';
import {
  asParameters,
  mapIndices,
  placeText,
  placeType,
  typeText,
  withinRange,
  type IndexStep,
  type Place,
} from '../rewrite/place';
import { isAtomicAccess } from '../rewrite/rewriter';
import type { Store } from '../rewrite/statements';
import { writtenText, type Position } from '../shader';
import { builtinUse } from '../uses';
import { footprintOf } from './cells';
import { Shadow, SharedVariable, type Touch } from './shadow';
import { WatchingRewriter } from './watching';

export type Verb = 'reads' | 'writes' | 'takes the address of';

export interface BoundsCheck extends Position {
  verb: Verb;
  /** The access as written, and the array that the index goes into. */
  text: string;
  array: string;
  step: IndexStep;
}

const BARRIERS = new Map([
  ['workgroupBarrier', 'workgroup'],
  ['storageBarrier', 'storage'],
] as const);

/** Puts a check on every index, and mirrors each access to shared memory in its shadow. */
export abstract class MemoryRewriter extends WatchingRewriter {
  /** A check's fault id is its index plus 1. */
  readonly boundsChecks: BoundsCheck[] = [];
  readonly shadows = {
    workgroup: new Shadow('workgroup', this.kernel),
    storage: new Shadow('storage', this.kernel),
  };

  #checked(place: Place, node: ExpressionElem, verb: Verb): Place {
    const channel = verb === 'reads' ? 'pending' : 'firm';
    return mapIndices(place, (step) => {
      const outer = place.steps.slice(0, place.steps.indexOf(step));
      const array =
        place.name +
        outer
          .map((it) => (it.kind === 'index' ? `[${it.constant ?? '…'}]` : `.${it.name}`))
          .join('');
      if (step.length === undefined) {
        this.reportGap(node, `The length of ${array} is unknown, so this index is not checked.`);
        return step.text;
      }
      if (channel === 'pending') this.pendingChecks++;
      const text = writtenText(this.program.shader, node);
      const id = this.boundsChecks.push({ ...this.positionOf(node), verb, text, array, step });
      const name = `$check_${channel}_${step.scalar}`;
      this.helper(
        name,
        () => `fn ${name}(index: ${step.scalar}, count: u32, id: u32) -> ${step.scalar} {
  $raise_${channel}(u32(index) >= count, id, u32(index), 0u);
  return index;
}`,
      );
      return `${name}(${step.text}, ${step.length}u, ${id}u)`;
    });
  }

  /** Storage that the kernel only reads, or only touches atomically, cannot race. */
  #shared(place: Place): { shadow: Shadow; variable: SharedVariable } | undefined {
    const node = place.variable;
    const space = node && spaceOf(node);
    if (!node || (space !== 'workgroup' && space !== 'storage')) return undefined;
    const canRace = this.kernel.reach.uses.get(node)?.writes && placeType(place).kind !== 'atomic';
    if (space === 'storage' && !canRace) return undefined;
    const shadow = this.shadows[space];
    const variable =
      shadow.variables.get(node) ??
      new SharedVariable(node, place.name, place.baseType, this.kernel.runtimeLength(node));
    shadow.variables.set(node, variable);
    return { shadow, variable };
  }

  /** A statement that mirrors the access, or none. It reads the place's indices again. */
  #touch(place: Place, node: ExpressionElem, touch: Touch): string {
    const shared = this.#shared(place);
    if (!shared) return '';
    const { shadow, variable } = shared;
    const site = variable.site(this.positionOf(node), touch);
    const { inner, parameters, values } = asParameters(place);
    const footprint = footprintOf(inner);
    variable.footprints.push(footprint);
    if (shadow.space === 'workgroup' && (touch === 'read' || touch === 'observe'))
      this.pendingChecks++;
    const name = this.uniqueName('touch');
    this.helper(name, () => {
      const { cellSize, wordsPerCell, offset } = variable;
      const moved = footprint.terms.map(
        ({ index, stride }) => ` + u32(${index}) * ${stride / cellSize}u`,
      );
      const needsWriter = shadow.space === 'workgroup' && !variable.writtenUnseen;
      const facts = [`${site.number}u`, `${variable.idOf(site)}u`, needsWriter, wordsPerCell > 1];
      const runs = footprint.runs.map(({ start, count }) => {
        const first = `${start / cellSize}u${moved.join('')}`;
        const call = `$${touch}_${shadow.space}(${offset}u + cell * ${wordsPerCell}u, cell, ${facts.join(', ')});`;
        return count === cellSize
          ? `{ let cell = ${first}; ${call} }`
          : `for (var k = 0u; k < ${count / cellSize}u; k++) { let cell = k + ${first}; ${call} }`;
      });
      return `fn ${name}(${parameters.join(', ')}) { if (${withinRange(inner)}) { ${runs.join(' ')} } }`;
    });
    return `${name}(${values.join(', ')});`;
  }

  protected override load(place: Place, node: ExpressionElem): string {
    const checked = this.#checked(place, node, 'reads');
    if (!this.#shared(place)) return placeText(checked);
    const body = (inner: Place): string =>
      `${this.#touch(inner, node, 'read')} return ${placeText(inner)};`;
    return this.callHelper(checked, typeText(placeType(place)), body);
  }

  protected override store(store: Store): string {
    const { place, target, operator } = store;
    const read = operator === '=' ? '' : this.#touch(place, target, 'read');
    const text = super.store({ ...store, place: this.#checked(place, target, 'writes') });
    return read + text + this.#touch(place, target, 'write') + this.watchStore(store);
  }

  protected override address(place: Place, node: ExpressionElem, builtin?: string): string {
    if (builtin === undefined)
      return `&${placeText(this.#checked(place, node, 'takes the address of'))}`;
    const { writes } = builtinUse(builtin);
    if (builtin !== 'arrayLength') {
      this.reportGap(
        node,
        `What ${builtin} does to ${place.name} is not checked for bounds or races.`,
      );
      const shared = writes ? this.#shared(place) : undefined;
      if (shared) shared.variable.writtenUnseen = true;
    }
    return `&${placeText(this.#checked(place, node, writes ? 'writes' : 'reads'))}`;
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    if (!isAtomicAccess(name)) return super.callBuiltin(node, name);
    const [pointer] = node.arguments;
    const verb = builtinUse(name).writes ? 'writes' : 'reads';
    const place = this.#checked(this.place(pointer), pointer, verb);
    const touch = name === 'atomicStore' || name === 'atomicExchange' ? 'publish' : 'observe';
    const barrier = name === 'workgroupUniformLoad' ? '$barrier_workgroup();' : '';
    return this.callAtomic(node, place, (inner) => this.#touch(inner, pointer, touch) + barrier);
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
