import { DTYPES } from '../../dtypes';
import { bytesOf } from '../../dtypes/typed-view';
import { memoryTensor } from '../../tensor/tensor';
import type { Entry } from '../reader';

const INTEGER = /^(?!-0+$)[-+]?\d{1,308}$/;
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const FORTRAN_DOUBLE = /^[-+]?(\d+\.\d*|\.\d+)d[-+]?\d+$/i;
const HEXADECIMAL = /^([-+]?0x[\da-f.]+(p[-+]?\d+)?|([\da-f]{4}){1,4})$/i;
const COMPLEX = /^\(?[-+]?[\d.][-+\d.e]*[ij]\)?$/i;
/** As Python, C on any platform, and JavaScript print them. */
const NAN = /^[-+]?(nan(\(\w*\))?|1\.#(qnan|ind)0*)$/i;
const INFINITY = /^[-+]?(inf|infinity|1\.#inf0*)$/i;
const BOOLEAN = /^(true|false)$/i;

export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (FORTRAN_DOUBLE.test(text)) return Number(text.replace(/d/i, 'e'));
  if (NAN.test(text)) return NaN;
  if (INFINITY.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return BOOLEAN.test(text) ? Number(text.length === 4) : undefined;
}

/** Why a word is not a number, as the parts of an error. */
export function notANumber(text: string): { problem: string; remedy?: string } {
  const word = `"${text.slice(0, 40)}"`;
  if (HEXADECIMAL.test(text)) {
    return {
      problem: `${word} is not a decimal number`,
      remedy: 'Write decimals, or save the bytes as a raw dump.',
    };
  }
  if (COMPLEX.test(text)) {
    return {
      problem: `${word} is a complex number`,
      remedy: 'Save the real and imaginary parts as two columns.',
    };
  }
  if (!/^(\.\.\.|…)$/.test(text)) return { problem: `${word} is not a number` };
  return {
    problem: '"..." stands for values that were left out, so the text is only part of a tensor',
    remedy: 'Save it with numpy.save or numpy.savetxt instead of printing it.',
  };
}

/** Whether an integer is an f64 in full, or as printed with the fewest digits or with 17. */
function spellsFloat(integer: bigint): boolean {
  const value = Number(integer);
  const digits = (text: string): string => text.replace(/e.*|\D/g, '').replace(/0+$/, '');
  return [`${BigInt(value)}`, value.toExponential(), value.toExponential(16)]
    .map(digits)
    .includes(digits(`${integer}`));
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
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER && INTEGER.test(text))
      this.#large.set(this.length, BigInt(text));
    if (this.length === this.#values.length) {
      const grown = new Float64Array(2 * this.length);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[this.length++] = value;
    return true;
  }

  toEntry(name: string, shape: number[]): Entry {
    const values = this.#values.subarray(0, this.length);
    const exact = (value: number, at: number): bigint => this.#large.get(at) ?? BigInt(value);
    const dtype = (['i64', 'u64'] as const).find((type) => {
      const { min, max } = DTYPES[type];
      const fits = (value: number, at: number): boolean =>
        exact(value, at) >= min && exact(value, at) <= max;
      return this.#areIntegers && this.length > 0 && values.every(fits);
    });
    if (!dtype) {
      const rounded = [...this.#large.values()].find((integer) => !spellsFloat(integer));
      if (rounded === undefined) return memoryTensor(name, 'f64', shape, bytesOf(values));
      const cause = this.#areIntegers
        ? 'neither i64 nor u64 holds all the values'
        : 'not all values are integers';
      const reason = `${cause}, and f64 would round ${`${rounded}`.slice(0, 40)}`;
      return { name, dtype: 'mixed', shape, reason };
    }
    const integers = new BigUint64Array(values.length);
    values.forEach((value, at) => (integers[at] = exact(value, at)));
    return memoryTensor(name, dtype, shape, bytesOf(integers));
  }
}
