import type { Measurement } from '../compare';
import { lineLength } from '../compare/shapes';
import { DTYPES } from '../dtypes';
import type { LogitAgreement } from '../protocol/diff';
import { readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';

const DEFAULT_K = 5;
/** Vocabularies lie in this range, and the width of a hidden layer seldom does. */
const VOCABULARY = { min: 30_000, max: 1 << 19 };
/** Unless asked for, the check looks at no more values than this. */
const BUDGET_ELEMENTS = 1 << 21;
const READ_ELEMENTS = 1 << 16;

/** The places of the k highest values, highest first. Of equal values the earlier wins. */
async function highest(
  tensor: Tensor,
  start: number,
  length: number,
  k: number,
  buffer: Float64Array,
) {
  const best: { at: number; value: number }[] = [];
  const trim = () => best.sort((a, b) => b.value - a.value || a.at - b.at).splice(k);
  let bar = -Infinity;
  for (let done = 0; done < length; done += buffer.length) {
    const values = await readValues(
      tensor,
      start + done,
      Math.min(buffer.length, length - done),
      buffer,
    );
    for (let at = 0; at < values.length; at++) {
      if (values[at] <= bar && done + at >= k) continue;
      if (best.push({ at: done + at, value: values[at] }) < 2 * k) continue;
      trim();
      bar = best[k - 1].value;
    }
  }
  trim();
  return best.map(({ at }) => at);
}

export async function logitAgreement(
  { job, shape, totals }: Measurement,
  topK: number | undefined,
  signal: AbortSignal,
): Promise<LogitAgreement | undefined> {
  const { got, ref } = job.pair;
  const length = lineLength(shape);
  const looksLikeLogits =
    DTYPES[ref.dtype].kind === 'float' &&
    length <= VOCABULARY.max &&
    (length >= VOCABULARY.min || /logit/i.test(got.name + ref.name));
  const isRankable = length > 1 && totals.sum.count > 0 && totals.sum.nonFinite === 0;
  if (!isRankable || (topK === undefined && !looksLikeLogits)) return undefined;

  const total = elementCount(shape) / length;
  const lines =
    topK === undefined ? Math.min(total, Math.floor(BUDGET_ELEMENTS / length), 4096) : total;
  const k = Math.min(topK ?? DEFAULT_K, length);
  const agreement: LogitAgreement = {
    lines,
    argmaxAgree: 0,
    firstDisagreement: null,
    k,
    topKOverlap: 0,
  };
  const buffer = new Float64Array(Math.min(length, READ_ELEMENTS));
  let shared = 0;
  for (let line = total - lines; line < total; line++) {
    signal.throwIfAborted();
    const gotTop = await highest(got, line * length, length, k, buffer);
    const refTop = await highest(ref, line * length, length, k, buffer);
    if (gotTop[0] === refTop[0]) agreement.argmaxAgree++;
    else agreement.firstDisagreement ??= { line, got: gotTop[0], ref: refTop[0] };
    shared += 2 * k - new Set([...gotTop, ...refTop]).size;
  }
  return { ...agreement, topKOverlap: shared / (lines * k) };
}
