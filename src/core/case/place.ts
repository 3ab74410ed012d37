import { isAlias, isMap, isNode, isScalar, isSeq, type Document, type LineCounter } from 'yaml';
import { InputError, UnavailableInput, type InputProblem, type Location } from '../errors';
import { ChainedComparison, compileExpression, ExpressionError, type Scope } from './expression';

export type Key = string | number;

/** A number, or an expression that gives one. */
export type Quantity = number | string | boolean;

export interface YamlFile {
  file: string;
  document: Document;
  lines: LineCounter;
}

/** A path into a YAML file. Whatever goes wrong with the value there is reported on its line. */
export class Place {
  constructor(
    readonly yaml: YamlFile,
    readonly path: readonly Key[] = [],
  ) {}

  get file(): string {
    return this.yaml.file;
  }

  at(...keys: readonly Key[]): Place {
    return new Place(this.yaml, [...this.path, ...keys]);
  }

  /** The line of this key, or of its nearest ancestor that the file has. */
  location(): Required<Location> {
    const { line, col } = this.yaml.lines.linePos(this.#find().offset);
    return { file: this.file, line: Math.max(line, 1), column: Math.max(col, 1) };
  }

  /** A number as the file spells it: `2.0` is not `2` to WGSL, and 64-bit integers lose digits. */
  spelling(value: number): string {
    const { node } = this.#find();
    return isScalar(node) && node.value === value && node.source ? node.source : String(value);
  }

  error(problem: InputProblem): InputError {
    return new InputError(this.#placed(problem));
  }

  /** The file or the name that is written here leads nowhere. */
  unavailable(problem: InputProblem): UnavailableInput {
    return new UnavailableInput(this.#placed(problem));
  }

  compile(quantity: Quantity, scope: Scope): () => number {
    if (typeof quantity !== 'string') return () => Number(quantity);
    try {
      return compileExpression(quantity, scope);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      throw this.#unevaluated(quantity, error);
    }
  }

  number(quantity: Quantity, scope: Scope): number {
    return this.compile(quantity, scope)();
  }

  /** The value of the text if it is an expression in this scope, else the text itself. */
  numberOrText(text: string, scope: Scope): number | string {
    try {
      return compileExpression(text, scope)();
    } catch (error) {
      if (error instanceof ChainedComparison) throw this.#unevaluated(text, error);
      if (error instanceof ExpressionError) return text;
      throw error;
    }
  }

  integer(quantity: Quantity, scope: Scope, least = 0): number {
    const value = this.number(quantity, scope);
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw this.error({
      expected: least === -Infinity ? 'a whole number' : `a whole number of ${least} or more`,
      found: typeof quantity === 'string' ? `${quantity} = ${value}` : String(value),
      remedy: value % 1 ? 'Division is real: use ceil() or floor().' : undefined,
    });
  }

  integers(quantities: readonly Quantity[], scope: Scope): number[] {
    return quantities.map((quantity, index) => this.at(index).integer(quantity, scope));
  }

  #unevaluated(text: string, { message }: ExpressionError): InputError {
    return this.error({ problem: `cannot evaluate "${text}"`, remedy: message });
  }

  #placed(problem: InputProblem): InputProblem {
    const place = this.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
    return { ...this.location(), place: place.join('').slice(1), ...problem };
  }

  #find(): { node: unknown; offset: number } {
    let node: unknown = this.yaml.document.contents;
    let offset = 0;
    for (const key of this.path) {
      if (isAlias(node)) node = node.resolve(this.yaml.document);
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      const marker = pair?.key ?? (isSeq(node) ? node.items[Number(key)] : undefined);
      if (!isNode(marker)) return { node: undefined, offset };
      offset = marker.range?.[0] ?? offset;
      node = pair ? pair.value : marker;
    }
    return { node, offset };
  }
}
