import { runtimeArray } from '../wgsl/layout';
import type { EntryInfo } from '../wgsl/reflect';
import type { Dump } from './dumps';
import { matchDumps, type Match, type Matches, type Port } from './matching';
import { attempt, type Survey } from './survey';

/** A kernel with its dumps matched. */
export interface Reading {
  survey: Survey;
  entry?: EntryInfo;
  ports: Port[];
  matches: Matches;
}

export interface Evidence {
  dumps: Dump[];
  entry?: string;
  /** The defines that the case sets, on or off. */
  decided: ReadonlySet<string>;
  known(ports: Port[]): Matches;
}

export interface GuessedDefine {
  name: string;
  /** Empty for a switch. */
  text: string;
  reason: string;
}

const MAX_GUESSES = 12;

function read(survey: Survey, evidence: Evidence, withUnused = false): Reading {
  const { entries, bindings } = survey.reflection;
  const entry = entries.find(({ name }) => name === (evidence.entry ?? 'main')) ?? entries.at(0);
  const ports = bindings
    .filter(({ space }) => space !== 'handle')
    .filter(({ name }) => withUnused || Object.hasOwn(entry?.uses ?? {}, name))
    .map(({ name, type, space }): Port => {
      const { reads = false, writes = false } = entry?.uses[name] ?? {};
      const isOpen = survey.gaps.some((gap) => gap.bindings.includes(name));
      const isTable = type.kind === 'array' || runtimeArray(type) !== undefined;
      const byNameOnly = !writes && (space === 'uniform' || !isTable);
      return {
        variable: name,
        layout: isOpen ? undefined : type,
        reads: reads || !writes,
        writes,
        byNameOnly,
      };
    });
  return {
    survey,
    entry,
    ports,
    matches: matchDumps(ports, evidence.dumps, evidence.known(ports)),
  };
}

/** How well the dumps fit: more of them, by surer signs, with fewer conversions. */
function score({ ports, matches }: Reading, counts: (match: Match) => boolean): number {
  const scores = ports.flatMap(({ variable, layout }) =>
    [matches.before.get(variable), matches.after.get(variable)].map((match) => {
      if (!match || !counts(match)) return 0;
      const isExact = !match.doubt && match.type.dtype === match.dump.type?.dtype;
      return (match.by === 'type and size' ? 1 : 2) * (layout ? (isExact ? 4 : 2) : 3);
    }),
  );
  return scores.reduce((sum, each) => sum + each, 0);
}

function bestSwitches(
  names: string[],
  now: Reading,
  evidence: Evidence,
  counts: (match: Match) => boolean,
) {
  const scored = names
    .filter((name) => !evidence.decided.has(name))
    .map((name) => {
      const trial = attempt(() => read(now.survey.with({ [name]: '' }), evidence));
      return { name, score: trial ? score(trial, counts) : 0 };
    });
  const top = Math.max(score(now, counts) + 1, ...scored.map((each) => each.score));
  return scored.filter((each) => each.score === top).map(({ name }) => name);
}

function nextGuess(now: Reading, evidence: Evidence): GuessedDefine | undefined {
  const { survey, matches } = now;
  const on = (name: string, reason: string): GuessedDefine => ({ name, text: '', reason });
  for (const { name, switches } of survey.choices) {
    if (switches.length === 1 && !evidence.decided.has(switches[0]))
      return on(switches[0], `nothing else declares ${name}`);
    if (!survey.gaps.some((gap) => gap.name === name && gap.bindings.length > 0)) continue;
    const best = bestSwitches(switches, now, evidence, () => true);
    if (best.length === 1) return on(best[0], 'the dumps are of this type');
  }
  for (const { name, bindings } of survey.undefinedMacros) {
    const { dump } = matches.before.get(bindings[0]) ?? matches.after.get(bindings[0]) ?? {};
    const text = dump?.type?.dtype ?? '';
    if (dump && ['f32', 'f16', 'i32', 'u32'].includes(text) && !evidence.decided.has(name))
      return { name, text, reason: `the type of ${dump.reference}` };
  }
  const isNamed = ({ by }: Match): boolean => by !== 'type and size';
  if (score(now, isNamed) === 8 * evidence.dumps.length) return undefined;
  const inChoice = survey.choices.flatMap(({ switches }) => switches);
  const optional = survey.ownSwitches.filter((name) => !inChoice.includes(name));
  const best = bestSwitches(optional, now, evidence, isNamed).at(0);
  return best === undefined ? undefined : on(best, 'more dumps fit with it');
}

/** Reads the kernel with the defines that its dumps speak for. */
export function settle(survey: Survey, evidence: Evidence): Reading & { guessed: GuessedDefine[] } {
  const guessed: GuessedDefine[] = [];
  let reading = read(survey, evidence);
  while (guessed.length < MAX_GUESSES) {
    const guess = nextGuess(reading, evidence);
    const next = guess && attempt(() => reading.survey.with({ [guess.name]: guess.text }));
    if (!next) break;
    guessed.push(guess);
    reading = read(next, evidence);
  }
  // The code that a choice brings in may be the only code to use a binding.
  if (reading.survey.choices.length > 0) reading = read(reading.survey, evidence, true);
  return { ...reading, guessed };
}
