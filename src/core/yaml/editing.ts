import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type Node,
  type Pair,
  type YAMLMap,
} from 'yaml';
import type { Key } from '../case/place';
import { InputError } from '../errors';

/** YAML source that is written as it is, so that `1e-5` or `2.0` keeps its spelling. */
export class Spelt {
  constructor(readonly source: string) {}
}

/** One line of YAML that is valid inside `[ ]` and `{ }` too. */
export function flowText(value: unknown): string {
  if (value instanceof Spelt) return value.source;
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const pairs = Object.entries(value).map(([key, item]) => `${flowText(key)}: ${flowText(item)}`);
    return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
  }
  if (typeof value === 'string' && /\p{Cc}/u.test(value)) return JSON.stringify(value);
  const options = { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 } as const;
  return stringify([value], { ...options, singleQuote: true }).slice(1, -2);
}

type Entry = Pair<Node, Node | null>;

const startOf = (node: Node): number => node.range?.[0] ?? 0;

/** Where a node's own text ends, before any comment or line end. */
function endOf(node: Node): number {
  if (isMap(node) && !node.flow) {
    const { key, value } = node.items.at(-1) as Entry;
    return endOf(value ?? key);
  }
  if (isSeq(node) && !node.flow) return endOf(node.items.at(-1) as Node);
  return node.range?.[1] ?? 0;
}

const isBlock = (node: unknown): boolean => (isMap(node) || isSeq(node)) && !node.flow;

/**
 * A YAML text that is edited by splicing, so that comments and the layout of every other line
 * stay as they are. The text must be valid, with LF line ends.
 */
export class YamlText {
  #root: unknown;

  /** A new key that `keyOrder` lists goes before those that it lists later. Any other goes last. */
  constructor(
    public text: string,
    readonly keyOrder: readonly string[] = [],
  ) {
    this.#root = parseDocument(text).contents;
  }

  /** The value as the file spells it. Undefined where the file has none, or only through an alias. */
  source(path: readonly Key[]): string | undefined {
    const { node, depth } = this.#walk(path);
    if (depth < path.length || !isNode(node)) return undefined;
    return isBlock(node) ? flowText(node.toJSON()) : this.text.slice(startOf(node), endOf(node));
  }

  /** The comment at the end of a key's line, without its `#`. */
  comment(path: readonly Key[]): string | undefined {
    const rest = this.#restOfLine(path);
    return rest && /^\s*#\s*(.*)/.exec(this.text.slice(...rest))?.[1];
  }

  /** Does nothing inside `{ }`, where a key has no line of its own. */
  setComment(path: readonly Key[], comment: string | undefined): void {
    const rest = this.#restOfLine(path);
    if (rest) this.#splice(...rest, comment ? ` # ${comment.replace(/\p{Cc}/gu, ' ')}` : '');
  }

  /** Adds the mappings on the way. */
  set(path: readonly Key[], value: unknown): void {
    const { node, entry, depth } = this.#walk(path);
    const rest = path.slice(depth);
    if (isAlias(node) && rest.length > 0) {
      throw new InputError({ problem: `*${node.source} is an alias`, remedy: 'Edit the YAML.' });
    }
    if (isMap(node) && rest.length > 0) return this.#insert(node as YAMLMap<Node>, rest, value);
    if (!entry) throw new RangeError(`There is no mapping at ${path.join('.')}.`);
    const text = flowText(rest.reduceRight((inner, key) => ({ [key]: inner }), value));
    const old = entry.value;
    const afterKey = endOf(entry.key);
    if (!old) return this.#splice(afterKey, afterKey, `: ${text}`);
    const isInLine = !isBlock(old) && startOf(old) < endOf(old);
    const start = isInLine ? startOf(old) : this.text.indexOf(':', afterKey) + 1;
    const end = this.text.slice(0, endOf(old)).trimEnd().length;
    this.#splice(start, Math.max(start, end), isInLine ? text : ` ${text}`);
  }

  /** Adds an item to the list under a key of the root, and the list where there is none. */
  append(key: string, item: unknown): void {
    const { node: list, depth } = this.#walk([key]);
    if (depth === 0) {
      const end = this.text.trimEnd().length;
      return this.#splice(end, end, `\n\n${key}:\n  - ${flowText(item)}`);
    }
    if (!isSeq(list))
      throw new InputError({ problem: `${key} is no list`, remedy: 'Edit the YAML.' });
    const last = list.items.at(-1) as Node | undefined;
    if (!last) return this.set([key], [item]);
    if (list.flow) return this.#splice(endOf(last), endOf(last), `, ${flowText(item)}`);
    const indent = ' '.repeat(startOf(list) - this.#lineStart(startOf(list)));
    const end = this.#lineEnd(endOf(last));
    this.#splice(end, end, `\n${indent}- ${flowText(item)}`);
  }

  /** Removes a key or an item of a list. A mapping that this would empty goes too. */
  delete(path: readonly Key[]): void {
    const { node: parent, depth } = this.#walk(path.slice(0, -1));
    const { node, entry, depth: reached } = this.#walk(path);
    if (depth < path.length - 1 || reached < path.length || !(isMap(parent) || isSeq(parent)))
      return;
    if (parent.items.length === 1) return this.delete(path.slice(0, -1));
    const first = entry?.key ?? (node as Node);
    const [start, end] = [startOf(first), endOf((node as Node | null) ?? first)];
    if (parent.flow) {
      const comma = /^\s*,[ \t]*/.exec(this.text.slice(end))?.[0];
      if (comma) return this.#splice(start, end + comma.length, '');
      return this.#splice(this.text.slice(0, start).replace(/,?[ \t]*$/, '').length, end, '');
    }
    const lineStart = this.#lineStart(
      isSeq(parent) ? this.text.lastIndexOf('-', start - 1) : start,
    );
    const sharesDash = isMap(parent) && this.text.slice(lineStart, start).trim() !== '';
    if (sharesDash) return this.#splice(start, startOf((parent.items[1] as Entry).key), '');
    const blank = this.text[this.#lineEnd(end) + 1] === '\n' && this.text[lineStart - 2] === '\n';
    this.#splice(lineStart, this.#lineEnd(end) + (blank ? 2 : 1), '');
  }

  #insert(map: YAMLMap<Node>, path: Key[], value: unknown): void {
    const entries = map.items as Entry[];
    if (map.flow) {
      const nested = path.slice(1).reduceRight((inner, key) => ({ [key]: inner }), value);
      const pair = `${flowText(path[0])}: ${flowText(nested)}`;
      const last = entries.at(-1);
      if (!last) return this.#splice(startOf(map), endOf(map), `{ ${pair} }`);
      const end = endOf(last.value ?? last.key);
      return this.#splice(end, end, `, ${pair}`);
    }
    const column = startOf(entries[0].key) - this.#lineStart(startOf(entries[0].key));
    const lines = path.map((key, depth) => `\n${' '.repeat(column + 2 * depth)}${flowText(key)}:`);
    const rank = this.keyOrder.indexOf(String(path[0]));
    const later = rank < 0 ? [] : this.keyOrder.slice(rank + 1);
    const next = entries.findIndex(({ key }) => isScalar(key) && later.includes(String(key.value)));
    const previous = entries[(next > 0 ? next : entries.length) - 1];
    const at = this.#lineEnd(endOf(previous.value ?? previous.key));
    this.#splice(at, at, `${lines.join('')} ${flowText(value)}`);
  }

  #restOfLine(path: readonly Key[]): [start: number, end: number] | undefined {
    const { entry, depth } = this.#walk(path);
    const { node: parent } = this.#walk(path.slice(0, -1));
    if (!entry?.value || depth < path.length || !isBlock(parent)) return undefined;
    const end = isBlock(entry.value)
      ? this.text.indexOf(':', endOf(entry.key)) + 1
      : this.text.slice(0, endOf(entry.value)).trimEnd().length;
    const isBlockText = isScalar(entry.value) && entry.value.type?.startsWith('BLOCK');
    return isBlockText ? undefined : [end, this.#lineEnd(end)];
  }

  /** Follows the path as far as the file has it. */
  #walk(path: readonly Key[]): { node: unknown; entry?: Entry; depth: number } {
    let found: { node: unknown; entry?: Entry; depth: number } = { node: this.#root, depth: 0 };
    for (const key of path) {
      const { node, depth } = found;
      const entry = isMap(node)
        ? (node.items as Entry[]).find(
            (item) => isScalar(item.key) && String(item.key.value) === key,
          )
        : undefined;
      const item = isSeq(node) ? node.items[Number(key)] : undefined;
      if (!entry && !item) break;
      found = { node: entry ? entry.value : item, entry, depth: depth + 1 };
    }
    return found;
  }

  #lineStart(offset: number): number {
    return this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** A block of text ends with its line end, and every other node before that. */
  #lineEnd(offset: number): number {
    const end = this.text.indexOf('\n', this.text[offset - 1] === '\n' ? offset - 1 : offset);
    return end < 0 ? this.text.length : end;
  }

  #splice(start: number, end: number, text: string): void {
    const edited = this.text.slice(0, start) + text + this.text.slice(end);
    const { contents, errors } = parseDocument(edited);
    if (errors.length > 0) {
      const problem = `this edit would break the YAML: ${errors[0].message.split('\n')[0]}`;
      throw new InputError({ problem, remedy: 'Make it in the text.' });
    }
    [this.text, this.#root] = [edited, contents];
  }
}
