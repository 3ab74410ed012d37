import { elementCount } from '../tensor/tensor';
import type { Value } from './graph';
import { kernelsKey, workKey } from './work-key';

const BARE_NAME = /^[\s(+]*[\w$]+[\s)]*$/;

/** The value whose elements this one repeats, in their order. */
function repeated(value: Value): Value | undefined {
  const { source, dtype, shape } = value;
  if (source.kind !== 'host' || source.inputs.length !== 1) return undefined;
  const [input] = source.inputs;
  if (elementCount(shape) !== elementCount(input.shape)) return undefined;
  const [kind, text] = [JSON.parse(source.recipe) as unknown].flat(2);
  if (kind === 'view') return dtype === input.dtype ? input : undefined;
  const copies =
    kind === 'reshape' || kind === 'cast' || (kind === 'number' && BARE_NAME.test(String(text)));
  return copies && (dtype === input.dtype || dtype === 'f64') ? input : undefined;
}

function origin(value: Value): Value {
  let found = value;
  for (let next = repeated(found); next; next = repeated(found)) found = next;
  return found;
}

/** Whether the two must be equal whatever a kernel computes, since they are one thing spelled twice. */
export function isSameSource(first: Value, second: Value): boolean {
  let [a, b] = [origin(first), origin(second)];
  while (a.key !== b.key) {
    const [one, other] = [a.source, b.source];
    if (one.kind === 'launch' && other.kind === 'launch')
      return kernelsKey(one.launch) === kernelsKey(other.launch) && workKey(a) === workKey(b);
    if (one.kind !== 'host' || other.kind !== 'host') return false;
    const isSameStep =
      one.recipe === other.recipe &&
      a.dtype === b.dtype &&
      String(a.shape) === String(b.shape) &&
      [one, other].every(({ inputs }) => inputs.length === 1) &&
      String(one.inputs[0].shape) === String(other.inputs[0].shape);
    if (!isSameStep) return false;
    [a, b] = [origin(one.inputs[0]), origin(other.inputs[0])];
  }
  return true;
}
