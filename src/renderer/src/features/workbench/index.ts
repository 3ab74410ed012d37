import type { ThemeChoice } from '../../../../core/protocol/desktop';
import { desktop } from '../../bridge';
import { isEnabled, keyLabel, runCommand } from '../../shell/commands';
import { pickFrom } from '../../shell/dialogs';
import { contributed, type Command, type Feature } from '../../shell/feature';
import { useLayoutStore, type Pane } from '../../shell/layout';
import { useTabStore } from '../../stores/tabs';

async function showPalette(): Promise<void> {
  const items = contributed('commands')
    .filter((command) => isEnabled(command) && command.id !== 'palette')
    .map(({ id, title, menu, key }) => ({ id, label: title, detail: menu, hint: keyLabel(key) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const picked = await pickFrom({ title: 'Commands', items });
  if (picked) await runCommand(picked.id);
}

const themeCommand = (theme: ThemeChoice, title: string): Command => ({
  id: `view.theme.${theme}`,
  title,
  menu: 'View',
  group: 3,
  run: () => desktop.setTheme(theme),
});

export default function workbench(): Feature {
  const layout = useLayoutStore();
  const tabs = useTabStore();

  const focusCommand = (pane: Pane, title: string, digit: number): Command => ({
    id: `go.${pane}`,
    title,
    key: `CmdOrCtrl+${digit}`,
    menu: 'Go',
    group: 4,
    run: () => layout.focus(pane),
  });
  const tabCommand = (offset: number, title: string, key: string): Command => ({
    id: `go.tab${offset}`,
    title,
    key,
    menu: 'Go',
    group: 3,
    enabled: () => tabs.all.length > 1,
    run: () => tabs.cycle(offset),
  });

  return {
    commands: [
      {
        id: 'palette',
        title: 'All Commands…',
        key: 'CmdOrCtrl+Shift+P',
        menu: 'View',
        group: 1,
        run: showPalette,
      },
      { id: 'help.keys', title: 'Commands and Keys…', key: 'F1', menu: 'Help', run: showPalette },
      {
        id: 'view.sideBar',
        title: 'Toggle Side Bar',
        key: 'CmdOrCtrl+B',
        menu: 'View',
        group: 2,
        run: () => (layout.sideBarShown = !layout.sideBarShown),
      },
      {
        id: 'view.results',
        title: 'Toggle Results Beside or Below',
        key: 'CmdOrCtrl+J',
        menu: 'View',
        group: 2,
        run: () => (layout.resultsBelow = !layout.resultsBelow),
      },
      {
        id: 'view.wrap',
        title: 'Toggle Line Wrapping',
        key: 'Alt+Z',
        menu: 'View',
        group: 2,
        run: () => (layout.wrapsLines = !layout.wrapsLines),
      },
      themeCommand('system', 'Theme: Follow the System'),
      themeCommand('light', 'Theme: Light'),
      themeCommand('dark', 'Theme: Dark'),
      tabCommand(1, 'Next Tab', 'CmdOrCtrl+PageDown'),
      tabCommand(-1, 'Previous Tab', 'CmdOrCtrl+PageUp'),
      focusCommand('centre', 'Focus Editor', 1),
      focusCommand('table', 'Focus Table', 2),
      focusCommand('detail', 'Focus Detail', 3),
      focusCommand('side', 'Focus Side Bar', 4),
    ],
  };
}
