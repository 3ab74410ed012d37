import { GUESS_MARK, MISSING, type CaseForm, type FormField } from '../protocol/authoring';
import { valueText } from '../protocol/number-text';
import { describeType } from '../tensor/tensor';
import { flowText } from '../yaml/editing';
import { dataOf, typedList, typedValue } from '../yaml/typed';
import type { Draft } from './draft';
import type { Line } from './line';
import type { Proposal } from './propose';
import { attempt } from './survey';

/** A value as one would type it: with no quotes round an expression, and no brackets round a list. */
function typedText(source: string, isList: boolean): string {
  const values = attempt(() => (isList ? typedList(source) : [typedValue(source)])) ?? [source];
  const texts = values.map((value) => {
    const data = dataOf(value);
    const isPlain = typeof data === 'string' && attempt(() => typedValue(data)) === data;
    return isPlain ? data : flowText(value);
  });
  return texts.some((text) => text.startsWith('[')) ? source : texts.join(', ');
}

function resultOf(
  draft: Draft,
  { tensor, section, control }: Line,
  text: string,
): string | undefined {
  const type = tensor === undefined ? undefined : draft.typeOf(tensor);
  if (type) return describeType(type);
  if (section === 'Tensors' || control === 'switch' || text === '') return undefined;
  const values = attempt(() => typedList(text).map(dataOf)) ?? [];
  const numbers = values.map((value) => draft.evaluate(value));
  const isNews = values.some((value) => typeof value === 'string') && !numbers.includes(undefined);
  return isNews ? numbers.map((number = NaN) => valueText(number)).join(', ') : undefined;
}

function fieldOf(draft: Draft, line: Line): FormField {
  const { path, section, label, about, control = 'text' } = line;
  const source = draft.yaml.source(path);
  const isNeeded = line.value !== undefined && !line.atFirst;
  const isMissing = source === MISSING || (source === undefined && isNeeded);
  const text = source === undefined || isMissing ? '' : typedText(source, control === 'list');
  const isGuess = !isMissing && draft.isGuess(path);
  const proposed = isNeeded && line.value !== MISSING ? flowText(line.value) : undefined;
  const options =
    line.options ?? (isMissing && proposed ? [{ label: proposed, text: proposed }] : undefined);
  const present = isGuess ? 'guess' : source === undefined ? 'unset' : 'given';
  const missingNote = line.value === MISSING ? line.note : about;
  return {
    path,
    section,
    label,
    about,
    control,
    options: options?.map((option) => ({
      ...option,
      text: option.text && typedText(option.text, control === 'list'),
    })),
    state: isMissing ? 'missing' : present,
    text,
    note: isGuess
      ? draft.yaml.comment(path)?.replace(GUESS_MARK, '')
      : isMissing
        ? missingNote
        : undefined,
    result: resultOf(draft, line, text),
    line: draft.loaded.root.at(...path).location().line,
  };
}

/** The form shows what the file holds, and nothing that is only proposed. */
export const formOf = (draft: Draft, { lines, unusedDumps }: Proposal): CaseForm => ({
  kernels: draft.kernels,
  fields: lines.map((line) => fieldOf(draft, line)),
  unusedDumps: unusedDumps.map(({ reference }) => reference),
});
