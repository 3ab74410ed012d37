import { InputError } from '../../errors';
import { readRange, type ByteSource } from '../../tensor/byte-source';
import { checkLimit, FORMAT_LIMITS } from '../checks';
import type { Listing } from '../reader';
import { listArrays } from './arrays';
import { listTable } from './table';

export async function listText(source: ByteSource): Promise<Listing> {
  checkLimit(source, 'bytes of text', source.size, FORMAT_LIMITS.textBytes);
  const text = new TextDecoder().decode(await readRange(source, 0, source.size));
  if (text.includes('\0')) {
    const remedy = 'Save it as UTF-8. A raw dump needs another extension, such as .bin.';
    throw new InputError({ file: source.name, problem: 'it is not UTF-8 text', remedy });
  }
  // What a printed tensor or array has around its brackets says nothing of the values.
  const printed = /^\s*(?:tensor|array)\(\s*(?=\[)/.exec(text)?.[0];
  if (printed) {
    const end = text.slice(0, text.search(/\w=|$/)).lastIndexOf(']') + 1;
    if (!text.includes(printed.trim(), end)) {
      return listArrays(source.name, printed.replace(/\S/g, ' ') + text.slice(printed.length, end));
    }
  }
  return (/^\s*[[{]/.test(text) ? listArrays : listTable)(source.name, text);
}
