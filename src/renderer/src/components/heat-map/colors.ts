import type { Palette } from '../../theme/palette';
import type { ColorScale, PixelClass, Ramp } from './types';

const LEVELS = 256;

/** Each ramp varies in lightness or runs from blue to orange, so it reads without red and green. */
const RAMPS: Record<Ramp, { light: string[]; dark?: string[] }> = {
  sequential: { light: ['#440154', '#3b528b', '#21918c', '#5ec962', '#fde725'] },
  diverging: {
    light: ['#123f8c', '#6fa3e6', '#f4f4f4', '#eb9a52', '#8f3500'],
    dark: ['#9ccbff', '#3572c4', '#1c1f26', '#c4641f', '#ffcf94'],
  },
  calm: { light: ['#f2f5fa', '#7ea3d6'], dark: ['#1b2029', '#3f6296'] },
  alarm: { light: ['#fbb867', '#e8622a', '#8f1608'], dark: ['#b8471a', '#f58a3c', '#ffe2b0'] },
};

export function colorsOf(kind: PixelClass, { dark }: Palette): string[] {
  if ('color' in kind) return [kind.color, kind.color];
  return (dark && RAMPS[kind.ramp].dark) || RAMPS[kind.ramp].light;
}

/** An RGBA pixel for each level of a ramp. */
export function levelsOf(colors: string[]): Uint32Array {
  const context = new OffscreenCanvas(LEVELS, 1).getContext(
    '2d',
  ) as OffscreenCanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, LEVELS, 0);
  colors.forEach((color, index) => gradient.addColorStop(index / (colors.length - 1), color));
  context.fillStyle = gradient;
  context.fillRect(0, 0, LEVELS, 1);
  return new Uint32Array(context.getImageData(0, 0, LEVELS, 1).data.buffer);
}

export function levelOf(value: number, { min, max, log }: ColorScale): number {
  const share = log ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
  return Math.max(0, Math.min(LEVELS - 1, Math.floor((share || 0) * LEVELS)));
}
