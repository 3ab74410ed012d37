import type { Limits } from './limits';
import { limitText } from './number-text';

const settings = (limits: Limits): [key: string, value: string][] =>
  Object.entries(limits as Record<string, string | number | boolean | undefined>)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, typeof value === 'number' ? limitText(value) : String(value)]);

/** As an expectation of a case spells them: `relL1: 3e-4`. */
export const limitsAsKeys = (limits: Limits): string =>
  settings(limits)
    .map(([key, value]) => `${key}: ${value}`)
    .join(', ');

/** As `diff` spells them: `--rel-l1 3e-4`. */
export const limitsAsFlags = (limits: Limits): string =>
  settings(limits)
    .map(([key, value]) => {
      const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return value === 'true' ? `--${flag}` : `--${flag} ${value}`;
    })
    .join(' ');
