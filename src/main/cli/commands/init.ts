import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import type { CaseForm, FormField } from '../../../core/protocol/authoring';
import { countOf } from '../../../core/protocol/number-text';
import { authoringApi, casePathFor } from '../../engine/authoring';
import { onFile } from '../../engine/file-source';
import { absoluteReference } from '../../engine/absolute-reference';
import { colors } from '../colors';
import { EXIT_CODES, type CommandAction } from '../command';
import { displayPath } from '../findings-text';
import { plainText } from '../plain-text';
import { tableText } from '../table-text';

interface InitFlags {
  define?: Record<string, string>;
  include?: string[];
  entry?: string;
}

const PAINTS = {
  given: colors.green,
  guess: colors.yellow,
  missing: colors.red,
  unset: colors.dim,
};

function initText(path: string, fields: FormField[], { unusedDumps }: CaseForm): string {
  const table = tableText<FormField>(
    [
      { title: 'line', cell: ({ line }) => String(line), alignRight: true },
      {
        title: 'state',
        cell: ({ state }) => state,
        paint: (text, { state }) => PAINTS[state](text),
      },
      {
        title: 'name',
        cell: ({ label, about, section }) =>
          plainText(section === 'Tensors' ? `${label} (${about ?? ''})` : label),
      },
      { title: 'value', cell: ({ text }) => plainText(text) },
      {
        title: 'note',
        cell: ({ note = '', control, options = [] }) =>
          plainText(
            control === 'choice'
              ? `one of the switches ${options.map(({ text }) => text).join(', ')}`
              : note,
          ),
      },
    ],
    fields,
  );
  const count = fields.filter(({ state }) => state === 'missing').length;
  const file = displayPath(path);
  const next =
    count > 0
      ? `Fill in ${countOf(count, 'line')} marked ???, then run it.`
      : 'It is ready to run.';
  const unused =
    unusedDumps.length > 0
      ? [
          `Bound to nothing: ${plainText(unusedDumps.slice(0, 10).join(', '))}${unusedDumps.length > 10 ? ', …' : ''}`,
        ]
      : [];
  return [table, [...unused, `Wrote ${file}. ${next}`].join('\n')].join('\n\n');
}

const init: CommandAction<InitFlags> = async (
  context,
  [file, ...given],
  { define, include, entry },
) => {
  const kernel = resolve(file);
  if (!/\.w[ge]sl$/i.test(kernel))
    throw new InputError({
      file,
      problem: 'it is no WGSL file',
      remedy: 'The kernel comes first, then its dumps.',
    });
  if (existsSync(casePathFor(kernel)))
    throw new InputError({
      file: casePathFor(kernel),
      problem: 'it exists already',
      remedy: 'Run it, or delete it to start over.',
    });
  const api = authoringApi(context);
  const dumps = given.map(absoluteReference);
  const folders = include?.map((folder) => resolve(folder));
  const { path, text } = await api.proposeCase({
    kernel,
    dumps,
    defines: define,
    entry,
    include: folders,
  });
  const form = await api.caseForm({
    case: path,
    texts: { [path]: text },
    dumps,
    stage: 0,
    pass: 0,
  });
  onFile(path, () => writeFileSync(path, text, { flag: 'wx' }));

  const fields = form.fields
    .filter(({ state }) => state !== 'unset')
    .sort((a, b) => a.line - b.line);
  const listed = (wanted: FormField['state']) =>
    fields
      .filter(({ state }) => state === wanted)
      .map(({ path: key, line, text: value, note }) => ({
        key: key.join('.'),
        line,
        value: value || undefined,
        note,
      }));
  return {
    exitCode: EXIT_CODES.pass,
    json: {
      version: 1,
      case: path,
      missing: listed('missing'),
      guesses: listed('guess'),
      unusedDumps: form.unusedDumps,
    },
    text: () => initText(path, fields, form),
  };
};

export default init;
