import { DTYPES, isScalarDtype } from '../../dtypes';
import type { HardInputs } from '../../protocol/sweep';
import { readValues } from '../../tensor/read';
import { byteLength, elementCount, memoryTensor, type Tensor } from '../../tensor/tensor';
import { hostValue, type TensorType, type Value } from '../graph';
import { HARDENINGS, MASKED_VALUE, type Hardening } from '../hard-inputs';
import { DISTRIBUTIONS, fillRandomBits, fillRandomBlocks, seededDraw } from '../random';
import { declaredType, reportedAt, type SourceSite } from './context';
import { Formula } from './formula';
import { generate } from './generated';

type Range = [least: number, greatest: number];

const isHardening = (name: string): name is keyof typeof HARDENINGS => name in HARDENINGS;

function hardening(
  { fields }: SourceSite,
  type: TensorType,
  scale: number,
  range?: Range,
): Hardening {
  const [least, greatest] = range ?? [-1, 1];
  const lineLength = type.shape.at(-1) ?? 1;
  return {
    isHalf: [type.dtype, fields.cast].some((dtype) => dtype === 'f16' || dtype?.startsWith('f8')),
    lineLength,
    lines: elementCount(type.shape) / lineLength,
    unit: Math.abs(scale) * Math.max(Math.abs(least), Math.abs(greatest)) || 1,
    sign: Math.sign(scale) * (Number(least >= 0) - Number(greatest <= 0)),
  };
}

/** Scores count as masked where a causal mask of the case, with the same last two sizes, is. */
function causalCondition(
  { loaded, fields }: SourceSite,
  { shape }: TensorType,
): string | undefined {
  const hasMask = Object.values(loaded.spec.tensors ?? {}).some(
    (other) =>
      typeof other === 'object' &&
      other.mask !== undefined &&
      String(other.shape?.slice(-2)) === String(fields.shape?.slice(-2)),
  );
  const [queries, keys] = shape.slice(-2);
  const last = shape.length - 1;
  return hasMask && last > 0 ? `i${last} > i${last - 1} + ${keys - queries}` : undefined;
}

function withMasked(site: SourceSite, drawn: Value): Value {
  const condition = site.fields.maskedWhere ?? causalCondition(site, drawn);
  if (condition === undefined) return drawn;
  const formula = new Formula(condition, site.place.at('maskedWhere'), site);
  const places = formula.value({ ...drawn, dtype: 'bool' }, 'condition');
  if (site.loaded.draws.inputs !== 'masked') return drawn;
  return hostValue(drawn, 'masked', [drawn, places], async (inputs) => {
    const [values, isMasked] = await Promise.all(inputs.map((input) => readValues(input)));
    return generate(drawn, (index) => (isMasked[index] ? MASKED_VALUE : values[index]), false);
  });
}

export const isDrawn = ({ source }: Value): boolean =>
  source.kind === 'host' && source.recipe.startsWith('["random",');

export const isMadeHard = (value: Value, kind: HardInputs): boolean =>
  value.source.kind === 'host' &&
  (kind === 'masked'
    ? value.source.recipe === '"masked"'
    : isDrawn(value) && value.source.recipe.includes(`["${kind}",`));

export function randomValue(site: SourceSite): Value {
  const { fields, place, scope, name, loaded } = site;
  const { random: declared = 'normal' } = fields;
  const random = isHardening(declared) ? 'normal' : declared;
  const type = declaredType(site);
  const ownSeed =
    fields.seed === undefined ? name : String(place.at('seed').number(fields.seed, scope));
  const seed = loaded.draws.seed ? `${ownSeed} ${loaded.draws.seed}` : ownSeed;
  const scale = place.at('scale').number(fields.scale ?? 1, scope);
  const range = fields.range?.map((bound) => place.at('range').number(bound, scope)) as
    Range | undefined;
  const takesNumbers = random !== 'bits' && isScalarDtype(type.dtype);
  if ((range && (random === 'normal' || !takesNumbers)) || (scale !== 1 && !takesNumbers)) {
    throw place.error({
      problem: `${range ? 'range' : 'scale'} has no meaning for ${random} values of ${type.dtype}`,
    });
  }
  // Integers are indices or exact sums, and have no hard form.
  const isReal =
    DTYPES[type.dtype].kind === 'float' && (random === 'normal' || random === 'uniform');
  if (!isReal && (declared !== random || fields.maskedWhere !== undefined)) {
    const what = declared === random ? 'maskedWhere' : declared;
    throw place.error({ problem: `${what} needs normal or uniform values of a float type` });
  }
  const hard = isReal ? [declared, loaded.draws.inputs ?? ''].find(isHardening) : undefined;
  const settings = hardening(site, type, scale, range);

  function compute(): Tensor {
    const draw = seededDraw(seed);
    if (random !== 'bits' && takesNumbers) {
      const next = DISTRIBUTIONS[random](draw, { dtype: type.dtype, range });
      const scaled = (): number => scale * next();
      return generate(type, hard ? HARDENINGS[hard](scaled, settings) : scaled, false);
    }
    const bytes = new Uint8Array(byteLength(type));
    if (random === 'bits') fillRandomBits(bytes, draw);
    else fillRandomBlocks(bytes, type.dtype, draw);
    return memoryTensor(name, type.dtype, type.shape, bytes);
  }
  const recipe = ['random', random, seed, scale, range, hard && [hard, settings]];
  const drawn = hostValue(type, recipe, [], reportedAt(place, compute));
  return isReal ? withMasked(site, drawn) : drawn;
}
