import { mainEditor } from '../../editor/front-editor';
import type { Command, Feature } from '../../shell/feature';
import { useTabStore } from '../../stores/tabs';
import CursorStatus from './CursorStatus.vue';
import { inactiveLines } from './inactive';

const EDITOR_ACTIONS: Pick<Command, 'id' | 'title' | 'key' | 'menu' | 'group'>[] = [
  { id: 'undo', title: 'Undo', key: 'CmdOrCtrl+Z', menu: 'Edit', group: 1 },
  { id: 'redo', title: 'Redo', key: 'CmdOrCtrl+Shift+Z', menu: 'Edit', group: 1 },
  { id: 'actions.find', title: 'Find', key: 'CmdOrCtrl+F', menu: 'Edit', group: 2 },
  {
    id: 'editor.action.startFindReplaceAction',
    title: 'Replace',
    key: 'Ctrl+H',
    menu: 'Edit',
    group: 2,
  },
  {
    id: 'editor.action.commentLine',
    title: 'Toggle Comment',
    key: 'CmdOrCtrl+/',
    menu: 'Edit',
    group: 2,
  },
  {
    id: 'editor.action.showHover',
    title: 'Describe the Name at the Cursor',
    menu: 'Edit',
    group: 2,
  },
  {
    id: 'editor.action.revealDefinition',
    title: 'Go to Definition',
    key: 'F12',
    menu: 'Go',
    group: 3,
  },
  { id: 'editor.action.gotoLine', title: 'Go to Line…', key: 'Ctrl+G', menu: 'Go', group: 3 },
  {
    id: 'editor.action.quickOutline',
    title: 'Go to Declaration in File…',
    key: 'CmdOrCtrl+Shift+O',
    menu: 'Go',
    group: 3,
  },
  {
    id: 'editor.action.toggleTabFocusMode',
    title: 'Toggle Tab Moves Focus',
    key: 'Ctrl+M',
    menu: 'Edit',
    group: 4,
  },
];

export default function wgslEditing(): Feature {
  const tabs = useTabStore();
  return {
    commands: EDITOR_ACTIONS.map((action) => ({
      ...action,
      yieldsToText: true,
      enabled: () => tabs.document !== undefined && mainEditor.value !== undefined,
      run() {
        mainEditor.value?.focus();
        mainEditor.value?.trigger('menu', action.id, undefined);
      },
    })),
    decorations: [
      () =>
        [...inactiveLines()].flatMap(([file, ranges]) =>
          ranges.map(([line, endLine]) => ({
            file,
            line,
            endLine,
            textClass: 'text-inactive',
            lineClass: 'line-inactive',
          })),
        ),
    ],
    statusItems: [CursorStatus],
    editor: [() => import('./providers')],
  };
}
