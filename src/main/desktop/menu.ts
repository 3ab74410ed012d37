import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuEntry, MenuName } from '../../core/protocol/desktop';
import { plainText } from '../../core/plain-text';
import type { MainWindow } from './main-window';

const SEPARATOR: Item = { type: 'separator' };

/** What each menu holds after the page's commands, in the order of the menu bar. */
const NATIVE_ITEMS: Record<MenuName, Item[]> = {
  File: [{ role: 'quit' }],
  Edit: [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }],
  View: [
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
  ],
  Go: [],
  Run: [],
  Tools: [],
  Help: [{ role: 'about' }],
};

/** An ampersand would mark the next letter as the item's access key. */
const literal = (label: string): string => plainText(label).replaceAll('&', '&&');

export function setMenu(entries: MenuEntry[], recent: string[][], window: MainWindow): void {
  const commandItem = ({ id, label, accelerator, enabled }: MenuEntry): Item => ({
    id,
    label: literal(label),
    enabled,
    accelerator,
    // The page handles keys itself, because it knows whether a dialog has the focus.
    registerAccelerator: false,
    click: () => window.send('command', id),
  });
  const recentItem: Item = {
    id: 'recent',
    label: 'Open Recent',
    enabled: recent.length > 0,
    submenu: recent.map((paths) => ({
      label: literal(paths.join(', ')),
      click: () => window.open(paths),
    })),
  };

  const menus = Object.entries(NATIVE_ITEMS).flatMap(([name, nativeItems]): Item[] => {
    const own = entries.filter(({ menu }) => menu === name);
    const groups = [...new Set(own.map(({ group }) => group))]
      .sort((a, b) => a - b)
      .map((group) => own.filter((entry) => entry.group === group).map(commandItem));
    if (name === 'File') groups[0]?.push(recentItem);
    const submenu = [...groups, nativeItems]
      .filter((items) => items.length > 0)
      .flatMap((items, index) => (index === 0 ? items : [SEPARATOR, ...items]));
    return submenu.length > 0 ? [{ label: `&${name}`, submenu }] : [];
  });
  if (process.platform === 'darwin') menus.unshift({ role: 'appMenu' });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}
