import { roundToEven } from './rounding';
import type { FloatTraits } from './traits';
import { bytesOf, typedView } from './typed-view';

interface FloatFormat {
  exponentBits: number;
  mantissaBits: number;
  /** The top exponent holds ordinary values, and all ones is the only NaN. */
  finiteOnly?: boolean;
}

function nativeFloat(
  Kind: Float32ArrayConstructor | Float64ArrayConstructor,
  format: FloatFormat,
): FloatTraits {
  return {
    kind: 'float',
    blockElements: 1,
    blockBytes: Kind.BYTES_PER_ELEMENT,
    ...format,
    decode: (bytes, target) => target.set(typedView<ArrayLike<number>>(Kind, bytes, target.length)),
    encode: (values) => bytesOf(new (Kind as Float64ArrayConstructor)(values)),
  };
}

/** The value of every bit pattern, built on first use. */
function valueTable({ exponentBits, mantissaBits, finiteOnly }: FloatFormat): () => Float32Array {
  let table: Float32Array | undefined;
  const build = (): Float32Array => {
    const [exponents, mantissas] = [2 ** exponentBits, 2 ** mantissaBits];
    const signBit = exponents * mantissas;
    const values = new Float32Array(2 * signBit);
    for (let exponent = 0; exponent < exponents; exponent++) {
      const step = 2 ** (Math.max(exponent, 1) - (exponents / 2 - 1) - mantissaBits);
      const leading = exponent === 0 ? 0 : mantissas;
      for (let mantissa = 0; mantissa < mantissas; mantissa++) {
        const value = (leading + mantissa) * step;
        values[exponent * mantissas + mantissa] = value;
        values[signBit + exponent * mantissas + mantissa] = -value;
      }
    }
    for (const end of [signBit, 2 * signBit]) {
      values.fill(NaN, end - (finiteOnly ? 1 : mantissas), end);
      if (!finiteOnly) values[end - mantissas] = end === signBit ? Infinity : -Infinity;
    }
    return values;
  };
  return () => (table ??= build());
}

function encoder({ exponentBits, mantissaBits, finiteOnly }: FloatFormat): (x: number) => number {
  const signBit = 2 ** (exponentBits + mantissaBits);
  const mantissas = 2 ** mantissaBits;
  const minExponent = 2 - 2 ** (exponentBits - 1);
  const overflow = signBit - (finiteOnly ? 1 : mantissas);
  const nan = finiteOnly ? overflow : overflow + mantissas / 2;
  const stepsPerUnit = Float64Array.from(
    { length: 2 ** exponentBits },
    (_, binade) => 2 ** (mantissaBits - minExponent - binade),
  );
  const double = new DataView(new ArrayBuffer(8));
  return (value) => {
    if (Number.isNaN(value)) return nan;
    double.setFloat64(0, value);
    const high = double.getUint16(0);
    const sign = high >> 15 ? signBit : 0;
    const binade = Math.max(((high >> 4) & 0x7ff) - 1023 - minExponent, 0);
    if (binade >= stepsPerUnit.length) return sign + overflow;
    // The leading one, and a mantissa that rounds up, both carry into the exponent.
    const code = binade * mantissas + roundToEven(Math.abs(value) * stepsPerUnit[binade]);
    return sign + Math.min(code, overflow);
  };
}

function smallFloat(format: FloatFormat): FloatTraits & { values(): Float32Array } {
  const blockBytes = (1 + format.exponentBits + format.mantissaBits) / 8;
  const Codes = (blockBytes === 1 ? Uint8Array : Uint16Array) as Uint16ArrayConstructor;
  const values = valueTable(format);
  const toCode = encoder(format);
  return {
    kind: blockBytes === 1 ? 'fp8' : 'float',
    blockElements: 1,
    blockBytes,
    ...format,
    values,
    decode(bytes, target) {
      const table = values();
      const codes = typedView(Codes, bytes, target.length);
      for (let i = 0; i < codes.length; i++) target[i] = table[codes[i]];
    },
    encode(numbers) {
      const codes = new Codes(numbers.length);
      for (let i = 0; i < codes.length; i++) codes[i] = toCode(numbers[i]);
      return bytesOf(codes);
    },
  };
}

export const FLOATS = {
  f16: smallFloat({ exponentBits: 5, mantissaBits: 10 }),
  bf16: smallFloat({ exponentBits: 8, mantissaBits: 7 }),
  f32: nativeFloat(Float32Array, { exponentBits: 8, mantissaBits: 23 }),
  f64: nativeFloat(Float64Array, { exponentBits: 11, mantissaBits: 52 }),
  f8_e4m3: smallFloat({ exponentBits: 4, mantissaBits: 3, finiteOnly: true }),
  f8_e5m2: smallFloat({ exponentBits: 5, mantissaBits: 2 }),
};
