import { elementCount } from '../tensor/tensor';
import type { TypeLayout } from '../wgsl/layout';
import { useOf, type Dump, type Use } from './dumps';

/** A binding that the entry point uses. */
export interface Port {
  variable: string;
  /** Unset while a macro leaves it open. */
  layout?: TypeLayout;
  reads: boolean;
  writes: boolean;
  /** Only a dump of its name can fill it, as for a uniform. */
  byNameOnly: boolean;
}

/** What a binding holds before the kernel runs, or must hold after it. */
export type Side = 'before' | 'after';

export interface Match extends Use {
  by: 'case' | 'name' | 'similar name' | 'type and size';
}

/** By variable. Null: the case gives that side something which is no dump. */
export type Matches = Record<Side, Map<string, Match | null>>;

const SIDE_WORDS: Record<Side, string[]> = {
  before: 'before in input inputs old init initial pre prev'.split(' '),
  after: 'after out output new want expected expect ref reference golden gold post result'.split(
    ' ',
  ),
};

/** Among more dumps than this, such as a whole model, a fitting type tells nothing. */
const MAX_UNNAMED_CANDIDATES = 12;

export const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

const sideOf = (words: string[]): Side | undefined =>
  (['after', 'before'] as const).find((side) =>
    words.some((word) => SIDE_WORDS[side].includes(word)),
  );

/** The side of the port that a dump's name points at, and how surely. */
function byName(port: Port, dump: Dump, isInPlace: boolean): [Side, Match['by']] | undefined {
  const [own, words] = [wordsOf(port.variable), wordsOf(dump.name)];
  const at = words.findIndex((_, start) =>
    own.every((word, index) => words[start + index] === word),
  );
  if (at < 0) return undefined;
  const rest = words.toSpliced(at, own.length);
  const side = sideOf(rest) ?? (port.writes && !isInPlace ? 'after' : 'before');
  if (side === 'after' && !port.writes) return undefined;
  return [side, rest.every((word) => sideOf([word])) ? 'name' : 'similar name'];
}

/** Matches dumps to bindings by name, then by type and size. `known` stands. */
export function matchDumps(ports: Port[], dumps: Dump[], known: Matches): Matches {
  const matches = { before: new Map(known.before), after: new Map(known.after) };
  const taken = [...known.before.values(), ...known.after.values()].map((match) => match?.dump);
  const free = new Set(dumps.filter((dump) => !taken.includes(dump)));
  function take(port: Port, side: Side, dump: Dump, by: Match['by']): boolean {
    if (matches[side].has(port.variable) || !free.has(dump)) return false;
    const { type, reference: source } = dump;
    // A misfit of the right name is bound all the same, for the run to say what is wrong with it.
    const misfit =
      by === 'name' && type ? { dump, source, type, doubt: 'it does not fit' } : undefined;
    const use = useOf(dump, port.layout, side === 'after') ?? misfit;
    if (use) matches[side].set(port.variable, { ...use, by });
    return use !== undefined && free.delete(dump);
  }

  // A kernel with no other input must find its data in what it overwrites.
  const hasInput = ports.some(({ reads, writes, byNameOnly }) => reads && !writes && !byNameOnly);
  const isInPlace = (port: Port): boolean =>
    (port.reads && !hasInput) ||
    (!dumps.some((dump) => byName(port, dump, false)?.[0] === 'before') &&
      dumps.filter((dump) => byName(port, dump, false)?.[1] === 'name').length > 1);
  const longestFirst = ports.toSorted((a, b) => b.variable.length - a.variable.length);
  for (const wanted of ['name', 'similar name']) {
    for (const port of longestFirst) {
      const inPlace = isInPlace(port);
      for (const dump of free) {
        const [side, by] = byName(port, dump, inPlace) ?? [];
        if (side && by === wanted) take(port, side, dump, by);
      }
    }
  }

  const tensors = ports.filter(({ byNameOnly }) => !byNameOnly);
  const candidates = (side: Side): Dump[] =>
    [...free].filter((dump) => (sideOf(wordsOf(dump.name)) ?? side) === side);
  function fill(port: Port, side: Side, pool: Dump[]): void {
    const other = matches[side === 'after' ? 'before' : 'after'].get(port.variable);
    const sized = pool.filter((dump) => {
      const use = useOf(dump, port.layout, side === 'after');
      return use && (!other || elementCount(other.type.shape) === elementCount(use.type.shape));
    });
    const isPlain = (dump: Dump): boolean => !useOf(dump, port.layout, false)?.doubt;
    const rank = (dump: Dump): number =>
      2 * Number(sideOf(wordsOf(dump.name)) === 'after') +
      Number(isPlain(dump) && side === 'before');
    const best = sized.toSorted((a, b) => rank(b) - rank(a)).at(0);
    if (best) take(port, side, best, 'type and size');
  }
  if (free.size > MAX_UNNAMED_CANDIDATES) return matches;
  const outputs = tensors.filter(({ writes }) => writes);
  const inputs = tensors.filter((port) => port.reads && (!port.writes || isInPlace(port)));
  // Dumps are taken to come in the order of the bindings, inputs first.
  for (const port of inputs) fill(port, 'before', candidates('before'));
  for (const port of outputs.toReversed()) fill(port, 'after', candidates('after').reverse());
  for (const port of outputs) if (port.reads) fill(port, 'before', candidates('before'));
  return matches;
}
