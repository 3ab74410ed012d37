import { parseNumber } from './numbers';

/** Whatever starts as a number does, and bit patterns such as `bf800000`. */
const NUMBER_LIKE = /^\(?[-+.]*\d|^(?=.*\d)([\da-f]{4}){1,4}$/i;
/** Versions, dates, times and the name of a type. */
const LOOKALIKE = /^(\d+([-.:/])\d+\2\d|bf16$)/i;
/** What R, pandas, Python, Excel, Fortran and masked arrays write in place of a value. */
const PLACEHOLDER = /^(<?n\/?a>?|nat|none|null|missing|#[a-z/0]+[!?]?|\*{3,}|--|\?|\.\.\.|…)$/i;

/** Whether a word is meant as a number, though perhaps in a notation that cannot be read. */
export const isNumberLike = (word: string): boolean =>
  parseNumber(word) !== undefined || (NUMBER_LIKE.test(word) && !LOOKALIKE.test(word));

export const isValueLike = (word: string): boolean => isNumberLike(word) || PLACEHOLDER.test(word);

const wordsOf = (line: string): string[] =>
  line.slice(0, 1000).match(/[^\s,;|"'=:()[\]{}]+/g) ?? [];

/** Numbers make up half of the words, as in `y[3] = 1.5` or `np.float32(1.5)`. */
export function carriesValues(line: string): boolean {
  const words = wordsOf(line);
  return words.length > 0 && 2 * words.filter(isNumberLike).length >= words.length;
}

const SETTING = /^\s*([\w.-]+)[\s=:]+([\w.+-]+)\s*$/;
/** More digits than anyone types into a setting. */
const COMPUTED = /\.\d*[1-9]\d{3}/;

/** Each line has a name of its own and one plain value, as in `seed=42`. A dump repeats its names. */
export function areSettings(lines: readonly string[]): boolean {
  const names = new Set<string>();
  return lines.every((line) => {
    const [, name, value] = SETTING.exec(line) ?? ['', '', ''];
    const stem = name.replace(/\d+/g, '');
    if (name === '' || isNumberLike(name) || names.has(stem)) return false;
    names.add(stem);
    return !COMPUTED.test(value);
  });
}
