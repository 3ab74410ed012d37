import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';

const HEAD_BYTES = 1 << 16;
/** A scalar or two may be printable by chance. */
const FEW_BYTES = 8;
const SHARE_OF_NUMBERS = 0.8;

/** Names of files that often lie among dumps. A tensor may be named so too, as `lstm.h` is. */
const COMPANION_NAME =
  /(\.(md|rst|log|html?|pdf|png|jpe?g|svg|ya?ml|toml|ini|jinja|model|py[c]?|ipynb|sh|[cm]?[jt]s|wgsl|cuh?|c|cc|cpp|h|rs)|(^|\/)((readme|licen[cs]e|notice|notes|sources|requirements|merges|vocab)(\.txt)?|makefile|thumbs\.db|(\w*config|tokenizer|vocab|added_tokens|special_tokens_map|package(-lock)?)\.json))$/i;

/** Types that are known by how they start, with each byte as one character. */
const SIGNATURES: [name: RegExp, start: RegExp][] = [
  [/\.pdf$/i, /^%PDF-/],
  [/\.(png|jpe?g)$/i, /^(\x89PNG\r\n|\xff\xd8\xff[\xdb\xe0-\xef])/],
  [/\.pyc$/i, /^..\r\n/s],
  [/\.db$/i, /^\xd0\xcf.\xe0/s],
  [/\.model$/i, /^\n.\n.<\w+>/s],
  [/\.(svg|html?)$/i, /^(\xef\xbb\xbf)?\s*<([?!]|svg|html)/i],
  [/\.(json|ipynb)$/i, /^(\xef\xbb\xbf)?\s*\{\s*["}]/],
];

export const isHidden = (path: string): boolean => /(^|\/)\.[^/]*$/.test(path);

/** Bytes that all happen to be printable, as a narrow range of `u8` values is, form no words. */
function isText(text: string): boolean {
  const undecoded = text.split('\ufffd').length - 1;
  const hasControls = /(?![\t\n\f\r])\p{Cc}(?!\[)/u.test(text);
  return !hasControls && undecoded <= text.length / 20 && /\s/.test(text);
}

async function holdsNumbers(text: string, source: ByteSource): Promise<boolean> {
  const { isNumberLike } = await import('./text/number-like');
  const words = text.match(/[^\s,;[\]()]+/g) ?? [];
  const numbers = words.filter(isNumberLike).length;
  if (numbers === 0) return false;
  if (numbers >= SHARE_OF_NUMBERS * words.length) return true;
  if (source.size > HEAD_BYTES) return false;
  try {
    const { entries } = await (await import('./text')).listText(source);
    // Settings hold single numbers too.
    return entries.some(({ shape }) => shape.length > 0);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Whether a file of a folder is source code, notes, settings or a picture, by name and by contents. */
export async function isCompanion(path: string, open: () => Promise<ByteSource>): Promise<boolean> {
  if (!COMPANION_NAME.test(path) && !isHidden(path)) return false;
  const source = await open();
  if (source.size === 0) return true;
  const head = await readRange(source, 0, Math.min(source.size, HEAD_BYTES));
  const start = String.fromCharCode(...head.subarray(0, 64));
  if (SIGNATURES.some(([name, signature]) => name.test(path) && signature.test(start))) return true;
  const text = new TextDecoder().decode(head);
  if (!isText(text) || (source.size <= FEW_BYTES && !text.endsWith('\n'))) return false;
  return !(await holdsNumbers(text, source));
}
