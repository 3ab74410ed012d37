import { countOf, figureText, indexText, limitText } from '../protocol/number-text';
import type { Comparison } from '../protocol/result';
import { readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';
import { unmeasured } from '.';
import { MARK } from './pair';
import { unravel } from './shapes';
import { storedValues } from './stored-value';

/** A passing row that compares no tensors, such as a rival that was caught. */
export const upheld = (text: string, count: number): Comparison => ({
  ...unmeasured('', count),
  verdict: 'pass',
  reason: undefined,
  mismatches: 0,
  relL1: 0,
  relRms: 0,
  maxAbs: 0,
  meanAbsRef: 0,
  limit: { text, relL1: null },
});

export const broken = (
  text: string,
  reason: string,
  count: number,
  mismatches = count,
): Comparison => ({
  ...upheld(text, count),
  verdict: 'fail',
  reason,
  mismatches,
});

export const countMarks = (marks: Uint8Array | undefined, mark: number): number =>
  marks?.reduce((count, found) => count + Number(found === mark), 0) ?? 0;

/** `measured` compares the tensor with what it must not be. A NaN differs from everything, and proves nothing. */
export function differsVerdict(measured: Comparison, by: number, marks?: Uint8Array): Comparison {
  const limit = { text: by > 0 ? `> ${limitText(by)}` : 'differs', relL1: null };
  const relL1 = Number(measured.relL1);
  const common = { ...measured, limit, mismatches: 0 };
  if (measured.count === 0)
    return { ...common, verdict: 'vacuous', reason: 'No element was compared.' };
  if (Number.isNaN(relL1) || countMarks(marks, MARK.readsOutput) > 0)
    return { ...measured, limit, verdict: 'fail' };
  if (relL1 > by) return { ...common, verdict: 'pass', reason: undefined };
  const reason =
    relL1 === 0
      ? 'The two sides must differ, and are equal.'
      : `The two sides differ by only ${figureText(relL1)}.`;
  return { ...common, verdict: 'fail', reason };
}

/** `c51 = 0.84, iqn = 0.2`: what the condition read at one element. */
async function operandsAt(operands: readonly Tensor[], at: number, count: number): Promise<string> {
  const texts = new Set<string>();
  for (const operand of operands) {
    const size = elementCount(operand.shape);
    if (size !== count && size !== 1) continue;
    const [{ text }] = await storedValues(operand, at % size, 1);
    texts.add(`${operand.name} = ${text}`);
  }
  return [...texts].join(', ');
}

/** `runs` holds the condition's value and its operands in each run. `operandMarks` are the operands' poison marks. */
export async function conditionVerdict(
  condition: string,
  runs: readonly { truth: Tensor; operands: readonly Tensor[] }[],
  operandMarks: readonly Uint8Array[],
): Promise<Comparison> {
  const { shape } = runs[0].truth;
  const count = elementCount(shape);
  const marked = (mark: number): number =>
    operandMarks.reduce((sum, marks) => sum + countMarks(marks, mark), 0);
  const [unwritten, tainted] = [marked(MARK.unwritten), marked(MARK.readsOutput)];
  if (unwritten + tainted > 0) {
    const reason = `It reads ${countOf(unwritten + tainted, 'element')} that nothing wrote, or that depend on what the buffer held.`;
    return { ...broken('holds', reason, count), unwritten, condition };
  }
  for (const { truth, operands } of runs) {
    const values = await readValues(truth);
    const misses = values.reduce((sum, value) => sum + Number(value !== 1), 0);
    if (misses === 0) continue;
    const first = values.findIndex((value) => value !== 1);
    const where =
      count > 1
        ? ` at ${countOf(misses, 'element')}, first ${indexText(unravel(first, shape))}`
        : '';
    const read = await operandsAt(operands, first, count);
    const reason = `${condition} does not hold${where}${read && `, where ${read}`}.`;
    return { ...broken('holds', reason, count, misses), condition };
  }
  const held = { ...upheld('holds', count), condition };
  return count > 0 ? held : { ...held, verdict: 'vacuous', reason: 'No element was checked.' };
}
