import { elementCount } from '../tensor/tensor';
import type { TypeLayout } from '../wgsl/layout';
import { useOf, type Dump, type Use } from './dumps';
import { REFERENCE_WORDS, SAYS_REFERENCE, standingOf, standingOfName, wordsOf } from './standing';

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
  /** Why another reading of the dumps is possible. */
  contest?: string;
}

/** By variable. Null: the case gives that side something which is no dump. */
export type Matches = Record<Side, Map<string, Match | null>>;

const SIDE_WORDS: Record<Side, string[]> = {
  before: 'before in input inputs old init initial pre prev'.split(' '),
  after: [...REFERENCE_WORDS, ...'after out output new post result'.split(' ')],
};

/** Among more dumps than this, such as a whole model, a fitting type tells nothing. */
const MAX_UNNAMED_CANDIDATES = 12;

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

/** Whether its names tell of a dump from before the kernel beside one from after it. */
function hasTwoStates(port: Port, dumps: Dump[]): boolean {
  if (dumps.some((dump) => byName(port, dump, false)?.[0] === 'before')) return false;
  const named = dumps.filter((dump) => byName(port, dump, false)?.[1] === 'name');
  const bare = named.filter((dump) => byName(port, dump, true)?.[0] === 'before');
  // Of a binding that is never read, `got/y` and `ref/y` are two outputs.
  return named.length > 1 && (port.reads || bare.length === 1);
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
  const isInPlace = (port: Port): boolean => (port.reads && !hasInput) || hasTwoStates(port, dumps);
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
  const areFew = free.size <= MAX_UNNAMED_CANDIDATES;
  const outputs = tensors.filter(({ writes }) => writes);
  if (areFew) {
    const inputs = tensors.filter((port) => port.reads && (!port.writes || isInPlace(port)));
    // Dumps are taken to come in the order of the bindings, inputs first.
    for (const port of inputs) fill(port, 'before', candidates('before'));
    for (const port of outputs.toReversed()) fill(port, 'after', candidates('after').reverse());
  }

  /** The kernel's own output often lies beside the reference, and would pass any kernel. */
  function chooseReference(port: Port): void {
    const first = matches.after.get(port.variable);
    if (!first || first.by === 'case') return;
    const rivals = [...free].flatMap((dump): Pick<Match, 'dump' | 'by'>[] => {
      const owner = longestFirst.find((each) => byName(each, dump, false));
      const [side, by = 'type and size'] = byName(port, dump, false) ?? [];
      const use = useOf(dump, port.layout, true);
      if (owner)
        return owner === port && side === 'after' && (use || by === 'name') ? [{ dump, by }] : [];
      const isAlike = use && elementCount(use.type.shape) === elementCount(first.type.shape);
      const claimsMore = standingOfName(dump.name) > Math.max(0, standingOf(first.dump));
      return areFew && isAlike && claimsMore ? [{ dump, by }] : [];
    });
    const ranked = [first, ...rivals].toSorted((a, b) => standingOf(b.dump) - standingOf(a.dump));
    const [best] = ranked;
    if (best !== first) {
      matches.after.delete(port.variable);
      if (!take(port, 'after', best.dump, best.by)) matches.after.set(port.variable, first);
    }
    const chosen = matches.after.get(port.variable) ?? first;
    const before = matches.before.get(port.variable);
    const others = ranked.map(({ dump }) => dump).filter((dump) => dump !== chosen.dump);
    if (before?.by === 'name' && !port.reads && isInPlace(port)) {
      before.contest = 'the kernel never reads it, so this may be an output';
      others.push(before.dump);
    }
    const isSure = (dump: Dump): boolean => standingOf(dump) === SAYS_REFERENCE;
    const rival = others.find((dump) => isSure(dump) || !isSure(chosen.dump));
    if (rival) chosen.contest = `${rival.reference} could be the reference too`;
  }
  outputs.forEach(chooseReference);
  if (areFew)
    for (const port of outputs) if (port.reads) fill(port, 'before', candidates('before'));
  return matches;
}
