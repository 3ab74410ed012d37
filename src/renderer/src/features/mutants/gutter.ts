import type { Mutant } from '../../../../core/protocol/mutate';
import { countOf } from '../../../../core/protocol/number-text';
import { visible } from '../../format';
import { pickFrom, showError } from '../../shell/dialogs';
import type { Decoration } from '../../shell/feature';
import './gutter.css';
import { isSurvivor, useMutantStore } from './store';

async function openOneOf(mutants: Mutant[]): Promise<void> {
  const items = mutants.map((mutant) => ({
    mutant,
    label: visible(mutant.description),
    detail: mutant.explanation,
  }));
  const picked =
    items.length > 1 ? await pickFrom({ title: 'Surviving mutants', items }) : items[0];
  if (picked) await useMutantStore().openBeside(picked.mutant);
}

export function survivorMarks(): Decoration[] {
  const { report, stale, isUnchanged } = useMutantStore();
  const byLine = new Map<string, Mutant[]>();
  for (const mutant of report?.mutants.filter(isSurvivor) ?? []) {
    const key = `${mutant.line} ${mutant.file}`;
    if (isUnchanged(mutant.file)) byLine.set(key, [...(byLine.get(key) ?? []), mutant]);
  }
  return [...byLine.values()].map((mutants) => ({
    file: mutants[0].file,
    line: mutants[0].line,
    glyphClass: `glyph-survivor${stale ? ' glyph-survivor-stale' : ''}`,
    after: `${countOf(mutants.length, 'mutant')} survived`,
    hover: [
      ...mutants.map(
        ({ description, explanation = '' }) => `${visible(description)}\n${explanation}`,
      ),
      'Click to open side by side.',
    ].join('\n'),
    onGlyphClick: () => void openOneOf(mutants).catch(showError),
  }));
}

export const coverageMarks = (): Decoration[] =>
  useMutantStore().coverage.flatMap(({ file, ran, missed }) => [
    ...ran.map((line) => ({ file, line, glyphClass: 'glyph-ran' })),
    ...missed.map((line) => ({
      file,
      line,
      glyphClass: 'glyph-missed',
      lineClass: 'line-missed',
      hover: 'A statement on this line never ran.',
    })),
  ]);
