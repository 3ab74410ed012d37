import { usePreferredDark } from '@vueuse/core';
import { computed } from 'vue';

const VARIABLES = {
  surface: '--surface',
  panel: '--panel',
  hover: '--hover',
  selection: '--selection',
  line: '--line',
  controlLine: '--control-line',
  text: '--text',
  muted: '--muted',
  accent: '--accent',
  pass: '--pass',
  fail: '--fail',
  warn: '--warn',
  nonFinite: '--non-finite',
  keyword: '--code-keyword',
  builtin: '--code-builtin',
  number: '--code-number',
  string: '--code-string',
  font: '--font',
  mono: '--mono',
};

export type Palette = Record<keyof typeof VARIABLES, string> & { dark: boolean };

const dark = usePreferredDark();

/** The theme's CSS variables, for what draws on a canvas. It follows light and dark. */
export const palette = computed(() => {
  const style = getComputedStyle(document.documentElement);
  // The build shortens #ffffff to #fff, which Monaco refuses.
  const values = Object.entries(VARIABLES).map(([name, variable]) => [
    name,
    style.getPropertyValue(variable).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3'),
  ]);
  return { ...Object.fromEntries(values), dark: dark.value } as Palette;
});

/** Text that is laid out before its font has loaded waits for a search of the system's fonts. */
export const loadFonts = (): Promise<unknown> =>
  Promise.all(
    [palette.value.font, palette.value.mono].map((font) =>
      document.fonts.load(`1em ${font}`, 'aΣ'),
    ),
  );
