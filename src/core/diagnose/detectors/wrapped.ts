import { isVaried } from '../groups';
import { correcting, STANDING } from '../subject';
import { backedBy, test } from '../trial';

const WRAP = 2 ** 32;
/** Codes of up to 8 bits, less their zero point. Among larger whole numbers, one fits by chance. */
const MAX_STEPS = 255;

/** In f32, 2³² less a few steps is 2³², so a value that has wrapped shows the size of one step. */
function unwrapped(got: number, ref: number): number {
  const step = got / WRAP;
  const steps = Math.round(ref / step);
  return steps < 0 && steps >= -MAX_STEPS ? steps * step : got;
}

/** As in `f32(code - 8u) * scale`. */
export const wrapped = correcting(async (numbers) => {
  const { probes } = numbers;
  if (!isVaried(numbers) || probes.some(({ got, ref }) => unwrapped(got, ref) === got))
    return undefined;
  const sample = await numbers.wide();
  const got = sample.got.map((value, at) => unwrapped(value, sample.ref[at]));
  const support = await test(numbers, sample, { got }, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const claim =
    'Where the reference is a few steps below 0, the values are 2³² such steps, as when an unsigned subtraction wraps round before it is converted.';
  return {
    kind: 'shifted',
    message: `${claim} ${support.sentence('Undoing that')}`,
    ...backedBy(support),
  };
});
