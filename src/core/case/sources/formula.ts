import { readValues } from '../../tensor/read';
import { contiguousStrides, describeType, elementCount, type Tensor } from '../../tensor/tensor';
import { hostValue, type TensorType, type Value } from '../graph';
import type { Place } from '../place';
import { declaredType, reportedAt, type SourceSite } from './context';
import { generate } from './generated';

/** An expression that is evaluated at each element, where a tensor's name is its element there. */
export class Formula {
  readonly operands: Value[] = [];
  /** With the operands' keys, this fixes the result. */
  readonly recipe: unknown[];
  readonly #evaluate: () => number;
  #index = 0;
  #columns: Float64Array[] = [];
  #strides: readonly number[] = [];
  #shape: readonly number[] = [];
  #axesUsed = 0;

  constructor(
    text: string,
    readonly place: Place,
    site: Pick<SourceSite, 'scope' | 'tensor'>,
  ) {
    this.recipe = [text];
    const noted = <T>(name: string, meaning: T): T => {
      this.recipe.push(name, typeof meaning === 'number' ? String(meaning) : meaning);
      return meaning;
    };
    this.#evaluate = place.compile(text, {
      value: (name) =>
        this.#position(name) ??
        noted(name, site.scope.value(name)) ??
        this.#operand(site.tensor(name)),
      tensor: (name) => noted(name, site.scope.tensor(name)),
      names: () => ['i', ...site.scope.names()],
    });
  }

  /** The shape of the largest operand. */
  get operandShape(): readonly number[] | undefined {
    return this.operands.toSorted((a, b) => elementCount(b.shape) - elementCount(a.shape)).at(0)
      ?.shape;
  }

  /** A condition gives 0 or 1, and is false wherever an operand is not finite. */
  value(type: TensorType, role: 'number' | 'condition'): Value {
    const fits = (shape: readonly number[]): boolean =>
      elementCount(shape) === 1 ||
      String(shape.filter((size) => size > 1)) === String(type.shape.filter((size) => size > 1));
    const misfit = this.operands.find(({ shape }) => !fits(shape));
    if (misfit) {
      throw this.place.error({
        expected: `operands of one element or of the shape [${type.shape.join(', ')}]`,
        found: `"${misfit.name}", ${describeType(misfit)}`,
      });
    }
    if (this.#axesUsed > type.shape.length) {
      throw this.place.error({
        problem: `${describeType(type)} has no axis for i${this.#axesUsed - 1}`,
      });
    }
    const compute = async (inputs: Tensor[]): Promise<Tensor> => {
      const columns = await Promise.all(inputs.map((input) => readValues(input)));
      [this.#columns, this.#shape, this.#strides] = [
        columns,
        type.shape,
        contiguousStrides(type.shape),
      ];
      const tensor = generate(type, (index) => {
        this.#index = index;
        if (role === 'number') return this.#evaluate();
        const isFinite = columns.every((column) => Number.isFinite(column[index % column.length]));
        return Number(isFinite && Boolean(this.#evaluate()));
      });
      this.#columns = [];
      return tensor;
    };
    return hostValue(type, [role, this.recipe], this.operands, reportedAt(this.place, compute));
  }

  #position(name: string): (() => number) | undefined {
    if (name === 'i') return () => this.#index;
    if (!/^i\d$/.test(name)) return undefined;
    const axis = Number(name.slice(1));
    this.#axesUsed = Math.max(this.#axesUsed, axis + 1);
    return () => Math.floor(this.#index / this.#strides[axis]) % this.#shape[axis];
  }

  #operand(value: Value | undefined): (() => number) | undefined {
    if (!value) return undefined;
    const column = this.operands.push(value) - 1;
    return () => this.#columns[column][this.#index % this.#columns[column].length];
  }
}

export function formulaValue(site: SourceSite): Value {
  const formula = new Formula(site.fields.formula ?? '', site.place.at('formula'), site);
  return formula.value(declaredType(site, site.target?.shape ?? formula.operandShape), 'number');
}
