import { valueText } from '../protocol/number-text';
import type { TypeLayout } from '../wgsl/layout';
import { Spelt } from '../yaml/editing';
import type { Draft } from './draft';
import type { Dump } from './dumps';
import { guessDispatch } from './guess-dispatch';
import { guessField, type Guess, type Operand, type Operands } from './guess-field';
import { kernelLines } from './kernel-lines';
import { missing, type Line } from './line';
import { settle, type Reading } from './settle';
import { knownMatches, tensorLines } from './tensor-lines';

export interface Proposal {
  lines: Line[];
  unusedDumps: Dump[];
}

const orMissing = (
  guess: Guess<unknown> | undefined,
  note: string,
): Pick<Line, 'value' | 'note'> =>
  guess ? { value: guess.value, note: guess.reason } : missing(note);

function operandsOf(draft: Draft, { ports, matches }: Reading): Operands {
  const like = ports.map(({ variable }) => matches.before.get(variable)?.type).find(Boolean);
  const operands = (isOutput: boolean): Operand[] =>
    ports.flatMap(({ variable, reads, writes, byNameOnly }) => {
      const tensor = draft.tensorOf(variable);
      const before = matches.before.get(variable);
      const plays = isOutput ? writes : !writes || (reads && before);
      if (tensor === undefined || byNameOnly || !plays) return [];
      const type =
        (before ?? matches.after.get(variable))?.type ??
        draft.typeOf(tensor) ??
        (writes ? like : undefined);
      if (!type) return [];
      const { dump } = before ?? matches.after.get(variable) ?? {};
      const isFlat = dump !== undefined && !dump.type && type.shape.length === 1;
      return { variable, tensor, dtype: type.dtype, shape: type.shape, isFlat };
    });
  return { inputs: operands(false), outputs: operands(true) };
}

interface Leaf {
  names: string[];
  type: TypeLayout;
  siblings: string[];
}

function leavesOf({ names, type, siblings }: Leaf): Leaf[] {
  if (type.kind !== 'struct') return [{ names, type, siblings }];
  const members = type.members.map(({ name }) => name);
  return type.members.flatMap((member) =>
    leavesOf({ names: [...names, member.name], type: member.type, siblings: members }),
  );
}

/** The fields of the bindings that the case spells out, such as a uniform struct. */
const valueLeaves = (draft: Draft, { ports, matches }: Reading): Leaf[] =>
  ports.flatMap(({ variable, layout, byNameOnly }) =>
    layout &&
    (draft.tensorOf(variable) === undefined || (byNameOnly && !matches.before.has(variable)))
      ? leavesOf({ names: [variable], type: layout, siblings: [] })
      : [],
  );

function valueLine(
  draft: Draft,
  { names, type, siblings }: Leaf,
  operands: Operands,
  dump?: Dump,
): Line {
  const label = names[names.length - 1];
  const path = draft.pathOf('bind', ...names);
  const line = {
    path,
    section: 'Values',
    label: names.slice(1).join('.') || label,
    about: type.text,
  } as const;
  if (dump?.scalar !== undefined) return { ...line, value: new Spelt(valueText(dump.scalar)) };
  if (type.kind !== 'scalar')
    return { ...line, control: 'list', ...missing(`a list for ${type.text}`) };
  // A wrong size fails loudly. A wrong epsilon may not, so no float is guessed.
  const guess = type.scalar.startsWith('f') ? undefined : guessField(label, siblings, operands);
  return { ...line, ...orMissing(guess, type.text) };
}

function dispatchLines(draft: Draft, reading: Reading, operands: Operands): Line[] {
  if (draft.spec.get('indirect')) return [];
  const overrides = [...draft.spec.entries('overrides').keys()].flatMap((name) => {
    const value = draft.evaluate(name);
    return value === undefined ? [] : [[name, value] as const];
  });
  const guess = guessDispatch(reading, operands, Object.fromEntries(overrides));
  const proposal = orMissing(guess, 'one to three counts, such as [ceil(y.size / 64)]');
  return [
    {
      path: draft.pathOf('workgroups'),
      section: 'Dispatch',
      label: 'workgroups',
      control: 'list',
      ...proposal,
    },
  ];
}

/** All that the kernel needs of its case, given what the case says so far. */
export function propose(draft: Draft, dumps: Dump[]): Proposal {
  const fieldNames = draft.survey.reflection.bindings
    .flatMap(({ name, type, space }) =>
      space === 'uniform' ? leavesOf({ names: [name], type, siblings: [] }) : [],
    )
    .flatMap(({ names, type }) => (type.kind === 'scalar' ? names.slice(-1) : []));
  const scalars = dumps.filter(
    ({ name, scalar }) => Number.isFinite(scalar) && fieldNames.includes(name),
  );
  const tensors = dumps.filter((dump) => !scalars.includes(dump));
  const reading = settle(draft.survey, {
    dumps: tensors,
    entry: draft.spec.get('entry')?.value,
    decided: new Set(draft.spec.entries('defines').keys()),
    known: (ports) => knownMatches(draft, tensors, ports),
  });
  const { ports, matches, guessed } = reading;
  const operands = operandsOf(draft, reading);
  const used = [...matches.before.values(), ...matches.after.values()].map((match) => match?.dump);
  return {
    lines: [
      ...kernelLines(draft, reading, guessed),
      ...tensorLines(draft, tensors, ports, matches),
      ...valueLeaves(draft, reading).map((leaf) =>
        valueLine(
          draft,
          leaf,
          operands,
          scalars.find(({ name }) => name === leaf.names.at(-1)),
        ),
      ),
      ...dispatchLines(draft, reading, operands),
    ],
    unusedDumps: tensors.filter((dump) => !used.includes(dump)),
  };
}
