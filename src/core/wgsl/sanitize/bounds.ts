import type { ExpressionElem } from 'wesl/core';
import { matrixFits, type MatrixAccess } from '../rewrite/matrix-access';
import { lengthOf, mapIndices, placeText, type IndexStep, type Place } from '../rewrite/place';
import { locate, writtenText, type Position, type Shader } from '../shader';
import { builtinUse } from '../uses';
import { WatchingRewriter } from './watching';

interface IndexCheck extends Position {
  verb: 'reads' | 'writes' | 'takes the address of';
  /** The access as written, and the array that the index goes into. */
  text: string;
  array: string;
  step: IndexStep;
}

export interface MatrixCheck extends Position {
  verb: 'reads' | 'writes';
  array: string;
  access: MatrixAccess;
}

export type BoundsCheck = IndexCheck | MatrixCheck;

const arrayName = ({ name, steps }: Place): string =>
  name +
  steps.map((it) => (it.kind === 'index' ? `[${it.constant ?? '…'}]` : `.${it.name}`)).join('');

export const matrixCheck = (shader: Shader, access: MatrixAccess, array: Place): MatrixCheck => ({
  ...locate(shader, access.node.start),
  verb: access.writes ? 'writes' : 'reads',
  array: arrayName(array),
  access,
});

export function boundsCheck(
  shader: Shader,
  node: ExpressionElem,
  { place, step, verb }: Pick<IndexCheck, 'step' | 'verb'> & { place: Place },
): IndexCheck {
  const array = arrayName({ ...place, steps: place.steps.slice(0, place.steps.indexOf(step)) });
  const text = writtenText(shader, node).replace(/^&/, '');
  return { ...locate(shader, node.start), verb, text, array, step };
}

/** Puts a check on every index. */
export abstract class BoundsRewriter extends WatchingRewriter {
  /** A check's fault id is its index plus 1. */
  readonly boundsChecks: BoundsCheck[] = [];

  #checked(place: Place, node: ExpressionElem, verb: BoundsCheck['verb']): Place {
    if (!this.kernel.checksIndicesOf(place.variable)) return place;
    const channel = verb === 'reads' ? 'pending' : 'firm';
    return mapIndices(place, (step) => {
      const check = boundsCheck(this.program.shader, node, { place, step, verb });
      if (step.length === undefined) {
        this.reportGap(
          node,
          `The length of ${check.array} is unknown, so this index is not checked.`,
        );
        return step.text;
      }
      if (channel === 'pending') this.pendingChecks++;
      const id = this.boundsChecks.push(check);
      const name = `$check_${channel}_${step.scalar}`;
      this.helper(
        name,
        () => `fn ${name}(index: ${step.scalar}, count: u32, id: u32) -> ${step.scalar} {
  $raise_${channel}(u32(index) >= count, id, u32(index), 0u);
  return index;
}`,
      );
      return `${name}(${step.text}, ${lengthOf(step)}, ${id}u)`;
    });
  }

  protected override checked(place: Place, node: ExpressionElem, writes: boolean): Place {
    return this.#checked(place, node, writes ? 'writes' : 'reads');
  }

  protected override afterMatrix(access: MatrixAccess, array: Place): string {
    const id = this.boundsChecks.push(matrixCheck(this.program.shader, access, array));
    if (!access.writes) this.pendingChecks++;
    const raise = `$raise_${access.writes ? 'firm' : 'pending'}`;
    return `${raise}(!${matrixFits(access)}, ${id}u, $offset, $stride); ${super.afterMatrix(access, array)}`;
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
      const shared = writes ? this.shared(place) : undefined;
      if (shared) shared.variable.writtenUnseen = true;
    }
    return `&${placeText(this.checked(place, node, writes))}`;
  }
}
