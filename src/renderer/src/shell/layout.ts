import { defineStore } from 'pinia';
import { nextTick } from 'vue';
import { kept } from './session';

export type Pane = 'side' | 'centre' | 'table' | 'detail';

export const useLayoutStore = defineStore('layout', () => {
  const sideBarShown = kept('layout.sideBar', true);
  const resultsBelow = kept('layout.resultsBelow', false);
  const wrapsLines = kept('layout.wrapsLines', true);
  /** The id of the detail pane's front tab. */
  const detailTab = kept('layout.detailTab', '');

  async function focus(pane: Pane): Promise<void> {
    if (pane === 'side') sideBarShown.value = true;
    await nextTick();
    const root = `[data-pane="${pane}"]`;
    const candidates = ['.native-edit-context', '[data-first-focus]', '[tabindex="0"]', 'button'];
    candidates
      .flatMap((selector) => [...document.querySelectorAll<HTMLElement>(`${root} ${selector}`)])
      .find((element) => element.checkVisibility())
      ?.focus();
  }

  return { sideBarShown, resultsBelow, wrapsLines, detailTab, focus };
});
