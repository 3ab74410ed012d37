import type { SourcePosition } from '../../../../core/protocol/probe';
import type { EditorContext } from '../../editor/context';
import { mainEditor } from '../../editor/front-editor';
import { useTabStore } from '../../stores/tabs';
import { sideEditors } from '../beside/editors';
import { TAB, useBesideStore } from '../beside/store';

/** The editors on screen, each with its file and the side whose values it shows. */
function editorsInFront(): {
  editor: EditorContext['editor'];
  file?: string | null;
  side: number;
}[] {
  const { activeId } = useTabStore();
  const { fileA, fileB } = useBesideStore();
  if (activeId !== TAB)
    return mainEditor.value
      ? [{ editor: mainEditor.value, file: activeId, side: Number(activeId === fileB) }]
      : [];
  if (!sideEditors.value) return [];
  return [
    { editor: sideEditors.value.a, file: fileA, side: 0 },
    { editor: sideEditors.value.b, file: fileB, side: 1 },
  ];
}

/** In the editor that has the focus, or else in the first. */
export function cursor(): { file?: string | null; line: number; side: number } | undefined {
  const editors = editorsInFront();
  const front = editors.find(({ editor }) => editor.hasTextFocus()) ?? editors.at(0);
  return (
    front && {
      file: front.file,
      side: front.side,
      line: front.editor.getPosition()?.lineNumber ?? 1,
    }
  );
}

/** Inline values wrap lines, which the side-by-side view notices only when its view zones change. */
export function realignSides(): void {
  sideEditors.value?.a.changeViewZones((zones) => {
    zones.removeZone(zones.addZone({ afterLineNumber: 0, domNode: document.createElement('div') }));
  });
}

/** Stays in the side-by-side view where that shows the file. */
export async function reveal({ file, line, column }: SourcePosition): Promise<void> {
  const tabs = useTabStore();
  const shown = tabs.activeId === TAB ? editorsInFront().find((it) => it.file === file) : undefined;
  if (!shown) return tabs.openText({ file, line, column }, { inPassing: true });
  shown.editor.setPosition({ lineNumber: line, column });
  shown.editor.revealLineInCenterIfOutsideViewport(line);
}
