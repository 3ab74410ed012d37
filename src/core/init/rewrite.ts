import type { Key } from '../case/place';
import { InputError } from '../errors';
import { MISSING, type FormEdit } from '../protocol/authoring';
import { flowText } from '../yaml/editing';
import { typedList, typedValue } from '../yaml/typed';
import type { Draft } from './draft';
import type { Line } from './line';

const MARK = /^(guess|missing)\b/;

const lineAt = (lines: Line[] | undefined, path: Key[]): Line | undefined =>
  lines?.find((line) => String(line.path) === String(path));

const textOf = (line?: Line): string | undefined =>
  line?.value === undefined ? undefined : flowText(line.value);

/** A comment of the user's own stays, so a guess that cannot be marked is not made. */
function write({ yaml }: Draft, { path, value, note }: Line): void {
  yaml.set(path, value);
  const mark = note && `${value === MISSING ? 'missing' : 'guess'}: ${note}`;
  if (MARK.test(yaml.comment(path) ?? 'guess')) yaml.setComment(path, mark);
  if (mark && !MARK.test(yaml.comment(path) ?? '')) yaml.set(path, MISSING);
}

/** Writes the user's values into the draft's text. */
export function applyEdit(draft: Draft, lines: Line[], values: FormEdit['values'] = []): void {
  const { yaml } = draft;
  for (const { path, text } of values) {
    const line = lineAt(lines, path);
    if (!line)
      throw new InputError({ problem: `the form has no field ${path.join('.')} any more` });
    if (line.control === 'choice') {
      if (text) yaml.set([...path.slice(0, -1), text], true);
      if (text) yaml.delete(path);
    } else if (text?.trim() === '') {
      if (line.value === undefined || line.atFirst || line.isOptional) yaml.delete(path);
      else write(draft, { ...line, value: MISSING, note: line.about ?? line.label });
    } else {
      if (text !== undefined)
        yaml.set(path, line.control === 'list' ? typedList(text) : typedValue(text));
      if (MARK.test(yaml.comment(path) ?? '')) yaml.setComment(path, undefined);
    }
  }
}

/**
 * Brings the draft's text from one proposal to the next, as a three-way merge: a value follows
 * only if it is missing, or is still what was proposed. With no `before`, the case is new.
 */
export function follow(
  draft: Draft,
  before: Line[] | undefined,
  after: Line[],
  edited: Key[][] = [],
): void {
  const { yaml, spec, kernels } = draft;
  for (const line of after) {
    const old = lineAt(before, line.path);
    const [now, was, wanted] = [yaml.source(line.path), textOf(old), textOf(line)];
    const isEdited = edited.some((path) => String(path) === String(line.path));
    if (isEdited || wanted === undefined || (line.atFirst && before)) continue;
    const isProposed = now === was && (draft.isGuess(line.path) || old?.note === undefined);
    const follows = now === undefined || now === MISSING || isProposed;
    if (follows && wanted !== was && wanted !== now) write(draft, line);
  }
  // Until a choice is made, the code that uses a binding may be out of sight.
  const isSettled = !after.some(({ control }) => control === 'choice');
  for (const old of before ?? []) {
    const { path } = old;
    if (lineAt(after, path)) continue;
    // Another kernel of the case may need a tensor, or a key of the stage.
    const isOwn = kernels.length === 1 || spec.place.path.every((key, at) => key === path[at]);
    // A define or a tensor that the user wrote does no harm. A row or a field would fail.
    const isHarmless =
      path.includes('defines') || (path[0] === 'tensors' && yaml.source(path) !== textOf(old));
    if (yaml.source(path) === MISSING || (isSettled && isOwn && !isHarmless))
      yaml.delete(path.at(-1) === 'ref' ? path.slice(0, -1) : path);
  }
}
