import { ListChecks } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { PathEntry } from '../../../../core/protocol/desktop';
import { desktop } from '../../bridge';
import type { Decoration, Feature } from '../../shell/feature';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';
import { isText, textFilesOfCase } from '../files/kinds';
import { TAB, useFormStore } from './store';

const isKernel = (path: string): boolean => /\.wgsl$/i.test(path);

export default function authoring(): Feature {
  const form = useFormStore();
  const run = useRunStore();
  const tabs = useTabStore();
  const table = useTableStore();
  const documents = useDocumentStore();

  /** A kernel that is on show and that the open case does not run. */
  const looseKernel = (): string | undefined =>
    [tabs.document?.path ?? ''].find((path) => isKernel(path) && !textFilesOfCase().includes(path));

  async function open(entries: PathEntry[]): Promise<boolean> {
    const paths = entries.map(({ path }) => path);
    const [kernels, dumps] = [paths.filter(isKernel), paths.filter((path) => !isText(path))];
    const kernel = kernels.at(0) ?? looseKernel();
    if (dumps.length === 0 || kernels.length > 1) return false;
    if (kernel !== undefined) await form.create(kernel, dumps);
    else if (tabs.activeId === TAB) await form.edit({ dumps });
    else return false;
    return true;
  }

  async function createFromDialogs(): Promise<void> {
    const filters = [{ name: 'WGSL', extensions: ['wgsl'] }];
    const kernel =
      looseKernel() ??
      (await desktop.pickPaths({ title: 'The Kernel', pick: 'file', filters })).at(0);
    if (kernel === undefined) return;
    await form.create(
      kernel,
      await desktop.pickPaths({ title: 'Its Dumps, If Any', pick: 'files' }),
    );
  }

  function showForm(): void {
    const stages = run.outline?.stages ?? [];
    const launching = [...stages.keys()].filter((index) => stages[index].kernels.length > 0);
    const stage = launching.find((index) => stages[index].name === table.selectedRow?.stage);
    form.show({ stage: stage ?? launching.at(0) ?? 0, pass: 0 });
  }

  function guessMarks(): Decoration[] {
    const { path: file = '', text = '' } = documents.all.get(run.casePath ?? '') ?? {};
    const hover = 'A guess. Delete the comment once you have checked it.';
    return text
      .split('\n')
      .flatMap((line, index) =>
        /\S\s+# guess\b/.test(line)
          ? { file, line: index + 1, glyphClass: 'glyph-warn', hover }
          : [],
      );
  }

  return {
    views: [
      {
        kind: TAB,
        icon: ListChecks,
        component: defineAsyncComponent(() => import('./CaseForm.vue')),
      },
    ],
    openers: [{ order: 20, open }],
    decorations: [guessMarks],
    editor: [() => import('./yaml-language')],
    commands: [
      {
        id: 'case.new',
        title: 'New Case from a Kernel…',
        key: 'CmdOrCtrl+N',
        menu: 'File',
        group: 1,
        run: createFromDialogs,
      },
      {
        id: 'case.form',
        title: 'Switch Between the Case Form and Its YAML',
        key: 'CmdOrCtrl+Shift+Y',
        menu: 'View',
        enabled: () => run.casePath !== null,
        run: () =>
          tabs.activeId === TAB ? tabs.openText({ file: run.casePath ?? '' }) : showForm(),
      },
    ],
  };
}
