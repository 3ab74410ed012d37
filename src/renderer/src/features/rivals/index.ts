import { indexOfRow, isOneFileEdit } from '../../results/challenges';
import type { Feature } from '../../shell/feature';
import { useDocumentStore } from '../../stores/documents';
import { useTableStore } from '../../stores/table';
import { useBesideStore } from '../beside/store';

export default function rivals(): Feature {
  const table = useTableStore();
  const documents = useDocumentStore();
  const beside = useBesideStore();

  async function openBeside(): Promise<void> {
    const { tensor = '', challenge } = table.selectedRow ?? {};
    if (!challenge) return;
    const [{ file, line }] = challenge.edits;
    const { text: own } = await documents.load(file);
    const text = challenge.edits.reduce(
      (edited, edit) => edited.replace(edit.replace, () => edit.with),
      own,
    );
    const catcher = indexOfRow(table.rows, challenge.catcher);
    await beside.openText({ file, text, line, title: `the rival "${tensor}"` });
    table.select(Math.max(catcher, 0));
  }

  return {
    commands: [
      {
        id: 'rival.beside',
        title: 'Open Rival Side by Side',
        menu: 'Tools',
        group: 5,
        enabled() {
          const challenge = table.selectedRow?.challenge;
          return !table.stale && challenge !== undefined && isOneFileEdit(challenge);
        },
        run: openBeside,
      },
    ],
  };
}
