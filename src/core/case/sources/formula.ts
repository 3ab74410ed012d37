import { DTYPES } from '../../dtypes';
import { readBigInts, readValues } from '../../tensor/read';
import { contiguousStrides, describeType, elementCount, type Tensor } from '../../tensor/tensor';
import { compileExact, readsLowBits } from '../exact-expression';
import type { Scope } from '../expression';
import { hostValue, type TensorType, type Value } from '../graph';
import type { Place } from '../place';
import { isCoarse, type Exact } from '../whole-numbers';
import { declaredType, reportedAt, type SourceSite } from './context';
import { generateExact } from './generated';

const isInteger = ({ dtype }: TensorType): boolean => DTYPES[dtype].kind === 'int';
const isWide = ({ dtype }: TensorType): boolean => dtype === 'i64' || dtype === 'u64';

/** An expression that is evaluated at each element, where a tensor's name is its element there. */
export class Formula {
  readonly operands: Value[] = [];
  /** With the operands' keys, this fixes the result. */
  readonly recipe: unknown[];
  readonly #evaluate: () => number;
  readonly #scope: Scope;
  readonly #integers = new Map<string, () => Exact>();
  #index = 0;
  #columns: Float64Array[] = [];
  /** Those of the columns that hold 64-bit integers, exactly. */
  #wideColumns: ArrayLike<bigint>[] = [];
  #strides: readonly number[] = [];
  #shape: readonly number[] = [];
  #axesUsed = 0;

  constructor(
    readonly text: string,
    readonly place: Place,
    site: Pick<SourceSite, 'scope' | 'tensor'>,
  ) {
    this.recipe = [text];
    const noted = <T>(name: string, meaning: T): T => {
      this.recipe.push(name, typeof meaning === 'number' ? String(meaning) : meaning);
      return meaning;
    };
    const meanings = new Map<string, ReturnType<Scope['value']>>();
    this.#evaluate = place.compile(text, {
      value: (name) => {
        const meaning =
          this.#position(name) ??
          noted(name, site.scope.value(name)) ??
          this.#operand(name, site.tensor(name));
        meanings.set(name, meaning);
        return meaning;
      },
      tensor: (name) => noted(name, site.scope.tensor(name)),
      names: () => ['i', ...site.scope.names()],
    });
    this.#scope = {
      value: (name) => meanings.get(name),
      tensor: (name) => site.scope.tensor(name),
      names: () => [],
    };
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
      const wide = await Promise.all(
        inputs.map(async (input) => (isWide(input) ? readBigInts(input) : [])),
      );
      const evaluate = this.#exact(type, role) ?? this.#evaluate;
      [this.#columns, this.#wideColumns, this.#shape, this.#strides] = [
        columns,
        wide,
        type.shape,
        contiguousStrides(type.shape),
      ];
      const tensor = generateExact(type, (index) => {
        this.#index = index;
        if (role === 'number') return evaluate();
        const isFinite = columns.every((column) => Number.isFinite(column[index % column.length]));
        return Number(isFinite && Boolean(evaluate()));
      });
      [this.#columns, this.#wideColumns] = [[], []];
      return tensor;
    };
    return hostValue(type, [role, this.recipe], this.operands, reportedAt(this.place, compute));
  }

  /** Unset for a formula of floats, which needs only f64. */
  #exact(type: TensorType, role: 'number' | 'condition'): (() => Exact) | undefined {
    const givesIntegers = role === 'number' && isInteger(type);
    if (!givesIntegers && !this.operands.some(isInteger) && !readsLowBits(this.text))
      return undefined;
    return compileExact(this.text, {
      scope: this.#scope,
      integer: (name) => this.#position(name) ?? this.#integers.get(name),
      isStrict: givesIntegers || role === 'condition',
    });
  }

  #position(name: string): (() => number) | undefined {
    if (name === 'i') return () => this.#index;
    if (!/^i\d$/.test(name)) return undefined;
    const axis = Number(name.slice(1));
    this.#axesUsed = Math.max(this.#axesUsed, axis + 1);
    return () => Math.floor(this.#index / this.#strides[axis]) % this.#shape[axis];
  }

  #operand(name: string, value: Value | undefined): (() => number) | undefined {
    if (!value) return undefined;
    const column = this.operands.push(value) - 1;
    const read = (): number => this.#columns[column][this.#index % this.#columns[column].length];
    const readWide = (): Exact => {
      const [number, wide] = [read(), this.#wideColumns[column]];
      return isCoarse(number) ? wide[this.#index % wide.length] : number;
    };
    if (isInteger(value)) this.#integers.set(name, isWide(value) ? readWide : read);
    return read;
  }
}

export function formulaValue(site: SourceSite): Value {
  const formula = new Formula(site.fields.formula ?? '', site.place.at('formula'), site);
  return formula.value(declaredType(site, site.target?.shape ?? formula.operandShape), 'number');
}
