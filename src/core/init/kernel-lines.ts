import { fileName } from '../errors';
import type { Draft } from './draft';
import { missing, optionsOf, type Line } from './line';
import type { GuessedDefine, Reading } from './settle';
import type { Choice } from './survey';

/** More switches than this stay out of a new file. The form lists them all. */
const MAX_WRITTEN_SWITCHES = 12;

/** Where one of fewer switches must be on anyway, that may settle the wider choice too. */
function narrowest(choices: Choice[]): Choice[] {
  const kept: Choice[] = [];
  for (const choice of choices.toSorted((a, b) => a.switches.length - b.switches.length)) {
    if (!kept.some(({ switches }) => switches.every((name) => choice.switches.includes(name))))
      kept.push(choice);
  }
  return kept;
}

function entryLines(draft: Draft, { survey, entry }: Reading): Line[] {
  const names = survey.reflection.entries.map(({ name }) => name);
  if (names.length < 2) return [];
  const proposal =
    entry?.name === 'main'
      ? {
          value: 'main',
          note: `the others are ${names.filter((name) => name !== 'main').join(', ')}`,
        }
      : missing(`one of ${names.join(', ')}`);
  return [
    {
      path: draft.pathOf('entry'),
      section: 'Kernel',
      label: 'entry',
      options: optionsOf(names),
      ...proposal,
    },
  ];
}

function defineLines(draft: Draft, { survey }: Reading, guessed: GuessedDefine[]): Line[] {
  const line = (name: string, isSwitch: boolean): Line => ({
    path: draft.pathOf('defines', name),
    section: isSwitch ? 'Switches' : 'Kernel',
    label: name,
    about: isSwitch ? undefined : 'macro',
    control: isSwitch ? 'switch' : 'text',
  });
  const given = draft.spec.entries('defines');
  const choices = narrowest(survey.choices);
  const macros = survey.undefinedMacros;
  const spokenFor = [
    ...given.keys(),
    ...macros.map(({ name }) => name),
    ...survey.choices.flatMap(({ switches }) => switches),
  ];
  const own = survey.ownSwitches.filter((name) => !spokenFor.includes(name));
  const others = survey.switches.filter((name) => !spokenFor.includes(name) && !own.includes(name));
  const off =
    own.length <= MAX_WRITTEN_SWITCHES ? { value: false, note: 'off', atFirst: true } : {};
  return [
    ...[...given].map(([name, { value }]) =>
      line(name, typeof value === 'boolean' || value === null),
    ),
    ...macros
      .filter(({ name }) => !given.has(name))
      .map(({ name, isType, position }) => ({
        ...line(name, false),
        ...missing(
          `${isType ? 'a type' : 'a macro'} that ${fileName(position.file)}:${position.line} uses`,
        ),
        options: isType ? optionsOf(['f32', 'f16', 'u32', 'i32', 'vec4<f32>']) : undefined,
      })),
    ...choices.map(({ name, switches }): Line => ({
      ...line(switches.join(' | '), false),
      ...missing(`only these switches declare ${name}: keep one, and make it true`),
      label: name,
      about: 'switch',
      control: 'choice',
      options: optionsOf(switches),
    })),
    ...guessed.map(({ name, text, reason }) => ({
      ...line(name, text === ''),
      value: text || true,
      note: reason,
    })),
    ...own.map((name) => ({ ...line(name, true), ...off })),
    ...others.map((name) => line(name, true)),
  ];
}

const overrideLines = (draft: Draft, { survey }: Reading): Line[] =>
  survey.reflection.overrides.map(({ name, type, required, default: value }) => ({
    path: draft.pathOf('overrides', name),
    section: 'Kernel',
    label: name,
    about: `override${value === undefined ? '' : `, by default ${value}`}`,
    ...(required && missing(`an override of type ${type} with no default`)),
  }));

/** The entry point, the macros, the switches and the overrides. */
export const kernelLines = (draft: Draft, reading: Reading, guessed: GuessedDefine[]): Line[] => [
  ...entryLines(draft, reading),
  ...defineLines(draft, reading, guessed),
  ...overrideLines(draft, reading),
];
