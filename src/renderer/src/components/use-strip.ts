import { useEventListener } from '@vueuse/core';
import { watch, type Ref } from 'vue';

/** For a row of tabs or choices: the wheel scrolls it, and the chosen one keeps in view and in focus. */
export function useStrip(
  strip: Readonly<Ref<HTMLElement | null>>,
  chosen: () => unknown,
  inline: ScrollLogicalPosition,
): void {
  useEventListener(strip, 'wheel', ({ deltaY }) => strip.value?.scrollBy(deltaY, 0), {
    passive: true,
  });
  // Noted before the strip is drawn anew, which may remove the element that has the focus.
  let hadFocus = false;
  watch(chosen, () => (hadFocus = strip.value?.contains(document.activeElement) ?? false));
  watch(
    [chosen, strip],
    () => {
      const element = strip.value?.querySelector<HTMLElement>(
        '[aria-checked="true"], [aria-selected="true"]',
      );
      element?.scrollIntoView({ inline, block: 'nearest' });
      if (hadFocus) element?.focus();
    },
    { flush: 'post' },
  );
}
