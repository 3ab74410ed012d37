import { InputError, type InputProblem } from '../../errors';
import { checkLimit, FORMAT_LIMITS } from '../checks';
import { NoNumbersError, storedOrder, type Entry, type Listing } from '../reader';
import { isNumberLike } from './number-like';
import { notANumber, NumberList, parseNumber } from './numbers';

const SPACE = /\s*/y;
const WORD = /[^\s[\]{},:"]+|[^]?/y;

const unquoted = (token: string): string => token.replace(/^"(.*)"$/, '$1');

/** Quotes keep NaN and long integers through JSON. Bits and complex numbers are values too. */
const isQuotedValue = (token: string): boolean =>
  parseNumber(unquoted(token)) !== undefined || /^"(0x[\da-f]+|\([-+\d.e]+j\))"$/i.test(token);

/** What is known of the nested lists that are being read as one tensor. */
interface Block {
  numbers: NumberList;
  shape: number[];
  /** The depth at which numbers stand. */
  rank?: number;
  usesCommas?: boolean;
}

/**
 * JSON as Python writes it, and arrays as NumPy prints them. `JSON.parse` would refuse NaN, round
 * 64-bit integers, and not tell 1 from 1.0.
 */
class ArrayParser {
  readonly entries: Entry[] = [];
  readonly notes = new Set<string>();
  #at = 0;
  #start = 0;
  #token = '';

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  parse(): void {
    this.#next();
    this.#value('', 0);
    if (this.#token !== '') this.#expected('the end of the file');
  }

  #next(): void {
    SPACE.lastIndex = this.#at;
    SPACE.test(this.text);
    this.#start = WORD.lastIndex = SPACE.lastIndex;
    WORD.test(this.text);
    this.#at = WORD.lastIndex;
    if (this.text[this.#start] === '"') {
      while (this.#at < this.text.length && this.text[this.#at] !== '"') {
        this.#at += this.text[this.#at] === '\\' ? 2 : 1;
      }
      this.#at = Math.min(this.#at + 1, this.text.length);
    }
    this.#token = this.text.slice(this.#start, this.#at);
  }

  #fail(problem: InputProblem): never {
    let line = 1;
    for (let at = 0; at < this.#start; at++) if (this.text[at] === '\n') line++;
    const column = this.#start - this.text.slice(0, this.#start).lastIndexOf('\n');
    throw new InputError({ file: this.file, line, column, ...problem });
  }

  #expected(expected: string): never {
    const found = this.#token === '' ? 'the end of the file' : `"${this.#token.slice(0, 40)}"`;
    this.#fail({ expected, found, remedy: this.#token === '' ? 'It is truncated.' : undefined });
  }

  #takes(token: string): boolean {
    if (this.#token !== token) return false;
    this.#next();
    return true;
  }

  /** Whether the lists that open here start with a number, rather than with text or an object. */
  #startsNumbers(): boolean {
    const ahead = this.text.slice(this.#start, this.#start + 4096);
    if (/^\[[[\s]*(?:[^[\s{"]|"(?:NaN|-?Infinity)"|$)/.test(ahead)) return true;
    const strings = /^\[[[\s]*("[^\]]*)/.exec(ahead)?.[1].match(/"[^"]*"/g);
    return strings?.every(isQuotedValue) ?? false;
  }

  #value(name: string, depth: number): void {
    const source = { name: this.file };
    checkLimit(source, 'levels of nesting', depth, FORMAT_LIMITS.axes);
    checkLimit(source, 'characters in a name', name.length, FORMAT_LIMITS.nameLength);
    if (this.#token === '[' && this.#startsNumbers()) {
      const block: Block = { numbers: new NumberList(), shape: [] };
      this.#list(block, 0);
      return this.#keep(name, block);
    }
    const close = this.#takes('[') ? ']' : this.#takes('{') ? '}' : undefined;
    if (!close) return this.#scalar(name);
    for (let index = 0; !this.#takes(close); index++) {
      const key = close === '}' ? this.#key() : `${index}`;
      this.#value(name === '' ? key : `${name}.${key}`, depth + 1);
      if (!this.#takes(',') && this.#token !== close) this.#expected(`"," or "${close}"`);
    }
  }

  #keep(name: string, { numbers, shape }: Block): void {
    const count = this.entries.push(numbers.toEntry(name, shape));
    checkLimit({ name: this.file }, 'tensors', count, FORMAT_LIMITS.tensors);
  }

  #scalar(name: string): void {
    if (/^[\]},:]?$/.test(this.#token)) this.#expected('a value');
    const numbers = new NumberList();
    if (numbers.add(unquoted(this.#token))) this.#keep(name, { numbers, shape: [] });
    else if (isNumberLike(this.#token)) this.#fail(notANumber(this.#token));
    else this.notes.add('Values that are not numbers are left out.');
    this.#next();
  }

  #key(): string {
    let key: unknown;
    try {
      key = JSON.parse(this.#token);
    } catch {
      key = undefined;
    }
    if (typeof key !== 'string') this.#expected('a name in double quotes');
    this.#next();
    if (!this.#takes(':')) this.#expected('":"');
    return key;
  }

  #list(block: Block, axis: number): void {
    checkLimit({ name: this.file }, 'axes', axis + 1, FORMAT_LIMITS.axes);
    this.#next();
    let size = 0;
    for (; this.#token !== ']'; size++) {
      if (this.#token === '[' && axis + 1 !== block.rank) this.#list(block, axis + 1);
      else this.#number(block, axis);
      const hasComma = this.#takes(',');
      if (this.#token === ']' || (block.usesCommas ??= hasComma) === hasComma) continue;
      if (this.#token === '') this.#expected('"]"');
      this.#fail({
        problem: 'only some values have a comma between them, so it may be a decimal mark',
        remedy: 'Write decimal points, and a comma between all values.',
      });
    }
    if ((block.shape[axis] ??= size) !== size) {
      const mismatch = { expected: `${block.shape[axis]} items`, found: `${size}` };
      this.#fail({ problem: 'the lists are of different lengths', ...mismatch });
    }
    this.#next();
  }

  #number(block: Block, axis: number): void {
    if (/^[[\]{},:]?$/.test(this.#token)) this.#expected('a number');
    if (this.#token === 'null') this.notes.add('null is read as NaN.');
    const word = this.#token === 'null' ? 'NaN' : unquoted(this.#token);
    if (!block.numbers.add(word)) this.#fail(notANumber(word));
    if (block.shape.length > axis + 1) this.#expected('a list');
    block.rank = axis + 1;
    this.#next();
  }
}

export function listArrays(file: string, text: string): Listing {
  const parser = new ArrayParser(file, text);
  parser.parse();
  const { entries, notes } = parser;
  if (entries.length === 0) throw new NoNumbersError(file);
  return { format: 'json', entries, notes: [...notes], runOrder: storedOrder(entries) };
}
