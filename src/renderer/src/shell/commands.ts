import { useEventListener } from '@vueuse/core';
import { computed, watch } from 'vue';
import type { MenuEntry } from '../../../core/protocol/desktop';
import { desktop, onDesktop } from '../bridge';
import { showError } from './dialogs';
import { contributed, type Command } from './feature';
import { recent } from './session';

const IS_MAC = navigator.userAgent.includes('Macintosh');
const DEFAULT_GROUP = 50;

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

export const commandById = (id: string): Command | undefined =>
  contributed('commands').find((command) => command.id === id);

export async function runCommand(id: string): Promise<void> {
  const command = commandById(id);
  if (!command || !isEnabled(command)) return;
  try {
    await command.run();
  } catch (error) {
    showError(error, `${command.title.replace('…', '')} did not work`);
  }
}

export const keyLabel = (key = ''): string => key.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl');

function isPressed(key: string, event: KeyboardEvent): boolean {
  const parts = keyLabel(key).split('+');
  const held = {
    Ctrl: event.ctrlKey,
    Cmd: event.metaKey,
    Alt: event.altKey,
    Shift: event.shiftKey,
  };
  // The position stands in for a character that a modifier or the layout has changed.
  const typed = /^[a-z]$/i.test(event.key) ? [event.key] : [event.key, event.code];
  const names = typed.map((name) => name.replace(/^(Arrow|Key|Digit)/, '').toUpperCase());
  return (
    Object.entries(held).every(([name, isHeld]) => parts.includes(name) === isHeld) &&
    names.includes(parts[parts.length - 1].toUpperCase())
  );
}

const isDialogOpen = (): boolean => document.querySelector('.dialog') !== null;

/** Gives every command its key and its place in the native menus. */
export function useCommands(): void {
  const onKey = (event: KeyboardEvent) => {
    if (isDialogOpen() || event.getModifierState('AltGraph')) return;
    const bound = contributed('commands').filter(({ key }) => key && isPressed(key, event));
    const command = bound.find(isEnabled);
    const isInText = (event.target as Element).closest('input, textarea, .monaco-editor') !== null;
    if (!command || (command.yieldsToText && isInText)) return;
    event.preventDefault();
    event.stopPropagation();
    void runCommand(command.id);
  };
  useEventListener(window, 'keydown', onKey, { capture: true });
  onDesktop('command', (id) => {
    if (!isDialogOpen()) void runCommand(id);
  });

  const entries = computed(() =>
    contributed('commands').flatMap((command): MenuEntry[] => {
      const { id, title: label, key: accelerator, menu, group = DEFAULT_GROUP } = command;
      return menu ? [{ id, label, accelerator, menu, group, enabled: isEnabled(command) }] : [];
    }),
  );
  watch(
    () => JSON.stringify([entries.value, recent.value]),
    () => desktop.setMenu(entries.value),
    { immediate: true },
  );
}
