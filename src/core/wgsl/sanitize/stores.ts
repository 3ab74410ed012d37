import type { ExpressionElem, FunctionCallExpression } from 'wesl/core';
import { Kernel, product, spaceOf, type Dispatch } from '../rewrite/kernel';
import { matrixFits } from '../rewrite/matrix-access';
import { lengthOf, mapIndices, placeText, type Place } from '../rewrite/place';
import type { Relaunch } from '../rewrite/records';
import { isAtomicAccess, Rewriter, type Bookends } from '../rewrite/rewriter';
import type { Store } from '../rewrite/statements';
import { builtinUse } from '../uses';
import { boundsCheck, matrixCheck, type BoundsCheck } from './bounds';
import { boundsFinding, isOutOfBounds, type SanitizerFinding } from './findings';
import { Reports } from './reports';

const isStorage = ({ variable }: Place): boolean =>
  variable !== undefined && spaceOf(variable) === 'storage';

/** Checks the indices of stores to buffers and nothing else, so it needs no shadow and one launch. */
class StoreChecks extends Rewriter {
  readonly #checks: BoundsCheck[] = [];
  #reports!: Reports;

  #checked(place: Place, node: ExpressionElem): Place {
    if (!isStorage(place) || !this.kernel.checksIndicesOf(place.variable)) return place;
    return mapIndices(place, (step) => {
      const check = boundsCheck(this.program.shader, node, { place, step, verb: 'writes' });
      if (step.length === undefined) {
        this.reportGap(
          node,
          `The length of ${check.array} is unknown, so this store is not checked.`,
        );
        return step.text;
      }
      const name = `$check_${step.scalar}`;
      this.helper(
        name,
        () => `fn ${name}(index: ${step.scalar}, count: u32, slot: u32) -> ${step.scalar} {
  if (u32(index) >= count) { $report(slot, $Data(u32(index), 0u)); }
  return index;
}`,
      );
      return `${name}(${step.text}, ${lengthOf(step)}, ${this.#checks.push(check) - 1}u)`;
    });
  }

  protected override store(store: Store): string {
    return super.store({ ...store, place: this.#checked(store.place, store.target) });
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    const access = this.matrixAccess(node, name);
    if (!access?.writes) return super.callBuiltin(node, name);
    const [pointer] = node.arguments;
    return this.callMatrix(access, this.#checked(this.place(pointer), pointer), (array) => {
      if (!isStorage(array)) return '';
      const slot = this.#checks.push(matrixCheck(this.program.shader, access, array)) - 1;
      return `if (!${matrixFits(access)}) { $report(${slot}u, $Data($offset, $stride)); }`;
    });
  }

  protected override address(place: Place, node: ExpressionElem, builtin = ''): string {
    if (!isStorage(place) || !builtinUse(builtin).writes) return super.address(place, node);
    if (!isAtomicAccess(builtin)) this.reportGap(node, `Where ${builtin} stores is not checked.`);
    return `&${placeText(this.#checked(place, node))}`;
  }

  protected override finish(): Bookends {
    this.#reports = new Reports(this.kernel, this.records, this.#checks.length, 2);
    this.helper('$report', () => `alias $Data = array<u32, 2>;\n${this.#reports.declarations()}`);
    return {};
  }

  async search(relaunch: Relaunch): Promise<SanitizerFinding[]> {
    const words = await this.launch(relaunch);
    const strays = this.#reports
      .read(words)
      .map((report) => boundsFinding(this.kernel, this.#checks[report.slot], report));
    return [...strays, ...this.notes.map((note) => ({ ...note, subject: note.message }))];
  }
}

/** The stores that miss their buffer, then a note on each place that could not be checked. */
export async function strayStores(
  dispatch: Dispatch,
  relaunch: Relaunch,
): Promise<SanitizerFinding[]> {
  if (product(dispatch.workgroups) === 0) return [];
  const kernel = new Kernel(dispatch);
  const trimmed = kernel.trimmed();
  const inPadding = trimmed ? await new StoreChecks(trimmed).search(relaunch) : [];
  const others = await new StoreChecks(kernel).search(relaunch);
  return [...inPadding.filter(isOutOfBounds), ...others];
}
