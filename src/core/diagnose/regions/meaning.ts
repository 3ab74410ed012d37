import { isOnAxis, isRange, type Region } from './band';
import type { Extent } from './extent';

const SOLID = 0.9;
const HALF_FULL = 0.5;
const NEARLY_ALL = 0.8;

/**
 * Some bands hold any places, however they are scattered. So the more a region takes in, and the
 * more there was to choose in stating it, the fuller it must be.
 */
export function isMeaningful({ bands, joined }: Region, { share, density }: Extent): boolean {
  const isBox = bands.every((band) => isOnAxis(band) && isRange(band));
  if (share > NEARLY_ALL) {
    const sparesMostOutside = 1 - share >= share * (1 - density);
    return density >= SOLID && (isBox || (bands.length === 1 && sparesMostOutside));
  }
  if (isBox || joined === 'any') return true;
  if (bands.length > 1) return density >= SOLID;
  const [band] = bands;
  if (band.coordinate.kind === 'flat' && isRange(band)) return true;
  return density >= Math.min(HALF_FULL, 2 * share);
}
