import { watch } from 'vue';
import { isFailure, type Row } from '../../../../core/protocol/result';
import type { KernelOutline } from '../../../../core/protocol/run';
import { showError } from '../../shell/dialogs';
import type { Decoration } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';

const kernelsOf = (row?: Row): KernelOutline[] =>
  useRunStore().outline?.stages.find(({ name }) => name === row?.stage)?.kernels ?? [];

/** Picking a row shows its kernel. A run moves the editor only when its case is new to it. */
export function followSelection(): void {
  const run = useRunStore();
  const table = useTableStore();
  const tabs = useTabStore();

  function reveal(row?: Row): void {
    if (row?.challenge) {
      const { edits, line } = row.challenge;
      const place = edits.at(0) ?? { file: run.casePath ?? '', line };
      tabs.openText({ file: place.file, line: place.line }, { inPassing: true }).catch(showError);
      return;
    }
    const kernel = kernelsOf(row).at(-1);
    const { file = run.casePath, line } =
      run.last?.result.findings.find((found) => found.line) ?? {};
    const place = kernel
      ? { file: kernel.entryFile, line: kernel.entryLine }
      : file && { file, line };
    if (place) tabs.openText(place, { inPassing: true }).catch(showError);
  }

  watch(
    () => table.lastPicked,
    (picked, before) => {
      const isInText = (tabs.active?.kind ?? 'text') === 'text';
      const isShown = kernelsOf(picked?.row).some(({ entryFile }) => entryFile === tabs.activeId);
      // Stepping within a stage leaves the cursor where the user put it.
      if (isInText && picked?.row.stage && !(isShown && picked.row.stage === before?.row.stage))
        reveal(picked.row);
    },
  );

  watch(
    () => run.last,
    (last) => {
      if (!last || !run.isNewlyOpened) return;
      run.isNewlyOpened = false;
      const { firstFailure, rows, verdict } = last.result;
      const isShown = (tabs.activeId ?? '') in last.texts;
      if (!isShown) reveal(verdict === 'error' ? undefined : (firstFailure ?? rows.at(0)));
    },
  );
}

/** Each stage's verdict in the gutter: at its entry points, and at its line of the case. */
export function stageMarks(): Decoration[] {
  const { outline, current } = useRunStore();
  if (!outline || !current) return [];
  const rowsByStage = new Map<string | null, Row[]>();
  for (const row of current.result.rows)
    if (rowsByStage.get(row.stage)?.push(row) === undefined) rowsByStage.set(row.stage, [row]);

  const places = new Map<string, { file: string; line: number; rows: Row[] }>();
  for (const { name, line: caseLine, kernels } of outline.stages) {
    const entries = kernels.map(({ entryFile, entryLine }) => ({
      file: entryFile,
      line: entryLine,
    }));
    for (const { file, line } of [{ file: outline.path, line: caseLine }, ...entries]) {
      const place = places.get(`${line}:${file}`) ?? { file, line, rows: [] };
      place.rows.push(...(rowsByStage.get(name) ?? []));
      places.set(`${line}:${file}`, place);
    }
  }
  return [...places.values()].flatMap(({ file, line, rows }): Decoration[] => {
    const failures = rows.filter(isFailure);
    const culprit = failures.find(({ origin }) => origin !== 'inherited');
    const mark = (glyphClass: string, hover: string) => [{ file, line, glyphClass, hover }];
    if (culprit) return mark('glyph-fail', `${culprit.tensor} fails here. ${culprit.reason ?? ''}`);
    if (failures.length > 0) return mark('glyph-muted', 'Fails only because its inputs are wrong.');
    const passes = current.result.verdict !== 'error' && rows.some((row) => row.verdict === 'pass');
    return passes ? mark('glyph-pass', 'Every check of this stage passes.') : [];
  });
}
