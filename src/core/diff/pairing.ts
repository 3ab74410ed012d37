import { InputError } from '../errors';
import type { Capture } from '../formats/capture';
import { inNaturalOrder } from '../formats/natural-order';
import { suggestName } from '../nearest-name';
import type { DiffRequest } from '../protocol/diff';
import { matchName, parseRenaming } from './name-patterns';

/** A capture, and the one tensor that `file#name` picks from it. */
export interface Side {
  capture: Capture;
  picked?: string;
}

/** The names of one row. A side that lacks the tensor has none. */
export interface NamePair {
  got?: string;
  ref?: string;
}

type Choices = Pick<DiffRequest, 'map' | 'only' | 'ignore'>;

function namesOf({ capture, picked }: Side): string[] {
  if (picked !== undefined) return [picked];
  return [...capture.tensors, ...capture.unsupported].map(({ name }) => name);
}

function unmatched(place: string, pattern: string, names: string[]): InputError {
  const problem = `no tensor matches "${pattern}"`;
  return new InputError({ place, problem, remedy: suggestName(pattern, names) });
}

function pairByName(got: string[], ref: string[], map: string[]): NamePair[] {
  const renamings = map.map(parseRenaming);
  const idle = renamings.find((each) => got.every((name) => each.apply(name) === undefined));
  if (idle) throw unmatched('map', idle.from, got);
  const partners = new Map<string, string[]>(ref.map((name) => [name, []]));
  const extra: NamePair[] = [];
  for (const name of got) {
    const renamed = renamings.map((each) => each.apply(name)).find((to) => to !== undefined);
    const list = partners.get(renamed ?? name);
    if (list) list.push(name);
    else extra.push({ got: name });
  }
  const paired = [...partners].flatMap(([name, list]): NamePair[] =>
    list.length === 0 ? [{ ref: name }] : list.map((partner) => ({ got: partner, ref: name })),
  );
  return [...paired, ...extra];
}

function allPairs(got: Side, ref: Side, map: string[]): NamePair[] {
  const [gotNames, refNames] = [namesOf(got), namesOf(ref)];
  const isSingled = ({ capture, picked }: Side): boolean => capture.unnamed || picked !== undefined;
  if (gotNames.length === 1 && refNames.length === 1 && (isSingled(got) || isSingled(ref))) {
    return [{ got: gotNames[0], ref: refNames[0] }];
  }
  return pairByName(gotNames, refNames, map).filter(
    (pair) =>
      (got.picked === undefined || pair.got !== undefined) &&
      (ref.picked === undefined || pair.ref !== undefined),
  );
}

function inRunOrder(pairs: NamePair[], got: Side, ref: Side): NamePair[] {
  if (ref.capture.order === 'recorded') return pairs;
  const natural = inNaturalOrder(pairs, (pair) => pair.ref ?? pair.got ?? '');
  if (got.capture.order === 'natural') return natural;
  const places = new Map<string | undefined, number>(namesOf(got).map((name, at) => [name, at]));
  const place = (pair: NamePair): number => places.get(pair.got) ?? places.size;
  return natural.sort((a, b) => place(a) - place(b));
}

/** The rows of a diff, in run order. A pattern that picks nothing is a typing error. */
export function pairNames(got: Side, ref: Side, choices: Choices): NamePair[] {
  const { map = [], only = [], ignore = [] } = choices;
  const pairs = allPairs(got, ref, map);
  const fits = (pattern: string, pair: NamePair): boolean =>
    [pair.got, pair.ref].some((name) => name !== undefined && matchName(pattern, name));
  const idle = only.find((pattern) => !pairs.some((pair) => fits(pattern, pair)));
  if (idle !== undefined) throw unmatched('only', idle, [...namesOf(got), ...namesOf(ref)]);
  const chosen = pairs.filter(
    (pair) =>
      (only.length === 0 || only.some((pattern) => fits(pattern, pair))) &&
      !ignore.some((pattern) => fits(pattern, pair)),
  );
  if (chosen.length > 0) return inRunOrder(chosen, got, ref);
  const cause = pairs.length > 0 ? 'every tensor is ignored' : 'neither side holds a tensor';
  throw new InputError({ problem: `Nothing to compare: ${cause}` });
}
