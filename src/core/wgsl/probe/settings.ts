import { setting } from '../rewrite/records';

/** As a filter, these let all pass, or none. */
export const ANY = 0xffffffff;
export const NOBODY = 0xffffffff;

/** What the host asks of one launch, with the values that ask for nothing. */
const IDLE = {
  /** Whose values are logged, and which. */
  group: NOBODY,
  local: ANY,
  site: ANY,
  visit: 0,
  /** The bytes whose stores are logged, and the bits that the plain run left in them. */
  variable: NOBODY,
  from: 0,
  to: 0,
  held: 0,
  /** How many stores go by before the logs start. */
  skippedStores: 0,
  skippedMatches: 0,
  /** The store that the traced invocation is followed to. */
  storeSite: NOBODY,
  storeVisit: 0,
  pinCount: 0,
};

type Name = keyof typeof IDLE;
export type Settings = Partial<typeof IDLE>;

const NAMES = Object.keys(IDLE) as Name[];

/** Pins are the ids of visits that are logged however late they come, outermost first. */
export const MAX_PINS = 16;

export type Launch = (settings: Settings, pins?: number[]) => Promise<Uint32Array>;

export function settingWords(settings: Settings, pins: number[] = []): number[] {
  const all = { ...settings, pinCount: pins.length };
  return [...NAMES.map((name) => all[name] ?? IDLE[name]), ...pins];
}

/** WGSL for a setting, and for a pin by its index. */
export const asked = (name: Name): string => setting(NAMES.indexOf(name));
export const pin = (index: string): string => setting(`${NAMES.length}u + ${index}`);
