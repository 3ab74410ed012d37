import { DTYPES } from '../../dtypes';
import { bytesOf } from '../../dtypes/typed-view';
import { memoryTensor, type Tensor } from '../../tensor/tensor';

const INTEGER = /^(?!-0+$)[-+]?\d{1,20}$/;
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** As Python, C on any platform, and JavaScript print them. */
const NAN = /^[-+]?(nan(\(\w*\))?|1\.#(qnan|ind)0*)$/i;
const INFINITY = /^[-+]?(inf|infinity|1\.#inf0*)$/i;
const BOOLEAN = /^(true|false)$/i;

export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (NAN.test(text)) return NaN;
  if (INFINITY.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return BOOLEAN.test(text) ? Number(text.length === 4) : undefined;
}

/** Why a word is not a number, as the parts of an error. */
export function notANumber(text: string): { problem: string; remedy?: string } {
  if (!/^(\.\.\.|…)$/.test(text)) return { problem: `"${text.slice(0, 40)}" is not a number` };
  return {
    problem: '"..." stands for values that were left out, so the text is only part of a tensor',
    remedy: 'Save it with numpy.save or numpy.savetxt instead of printing it.',
  };
}

/** Collects numbers. They make an integer tensor, exact to 64 bits, if all are written as such. */
export class NumberList {
  length = 0;
  #values = new Float64Array(4);
  #areIntegers = true;
  readonly #large = new Map<number, bigint>();

  /** False if `text` is not a number. */
  add(text: string): boolean {
    const value = parseNumber(text);
    if (value === undefined) return false;
    this.#areIntegers &&= INTEGER.test(text) || BOOLEAN.test(text);
    if (this.#areIntegers && !Number.isSafeInteger(value))
      this.#large.set(this.length, BigInt(text));
    if (this.length === this.#values.length) {
      const grown = new Float64Array(2 * this.length);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[this.length++] = value;
    return true;
  }

  toTensor(name: string, shape: number[]): Tensor {
    const values = this.#values.subarray(0, this.length);
    const exact = (value: number, at: number): bigint => this.#large.get(at) ?? BigInt(value);
    const dtype = (['i64', 'u64'] as const).find((type) => {
      const { min, max } = DTYPES[type];
      const fits = (value: number, at: number): boolean =>
        exact(value, at) >= min && exact(value, at) <= max;
      return this.#areIntegers && this.length > 0 && values.every(fits);
    });
    if (!dtype) return memoryTensor(name, 'f64', shape, bytesOf(values));
    const integers = new BigUint64Array(values.length);
    values.forEach((value, at) => (integers[at] = exact(value, at)));
    return memoryTensor(name, dtype, shape, bytesOf(integers));
  }
}
