import { isCollection, isScalar, parseDocument } from 'yaml';
import { InputError } from '../errors';
import { Spelt } from './editing';

/** Splits at the commas that no bracket or quote holds. */
function items(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/'[^']*'|"[^"]*"|[^]/g)) {
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

/** What a user typed for one value: YAML as it is spelt, or else text, such as an expression. */
export function typedValue(typed: string): Spelt | string {
  const text = typed.trim();
  const { contents, errors } = parseDocument(text);
  const isWhole = errors.length === 0 && contents?.range[1] === text.length;
  if (/^[[{'"]/.test(text)) {
    if (isWhole && (isCollection(contents) ? contents.flow : true)) return new Spelt(text);
    throw new InputError({ problem: `${text} is not one YAML value` });
  }
  const isLiteral = isScalar(contents) && ['number', 'boolean'].includes(typeof contents.value);
  return isWhole && isLiteral ? new Spelt(text) : text;
}

/** A list that is typed with commas, with or without its brackets. */
export const typedList = (typed: string): (Spelt | string)[] =>
  items(typed.trim().replace(/^\[(.*)\]$/s, '$1')).map(typedValue);

/** The data that `typedValue` stands for. */
export const dataOf = (value: Spelt | string): unknown =>
  value instanceof Spelt ? parseDocument(value.source).toJS() : value;
