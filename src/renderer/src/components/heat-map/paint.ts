import type { Palette } from '../../theme/palette';
import { colorsOf, levelOf, levelsOf } from './colors';
import type { ColorScale, Tile } from './types';

/** Below this, a cross would only blur a pixel. */
const CROSS_MIN_PX = 7;

/** The tile at its size on screen, since scaling it later would blur its cells. */
export function paint(
  tile: Tile,
  scale: ColorScale,
  colors: Palette,
  [widthPx, heightPx]: number[],
): HTMLCanvasElement {
  const ramps = scale.classes.map((kind) => levelsOf(colorsOf(kind, colors)));
  const image = new ImageData(tile.width, tile.height);
  const pixels = new Uint32Array(image.data.buffer);
  const [nonFinite] = levelsOf([colors.nonFinite, colors.nonFinite]);
  for (let index = 0; index < pixels.length; index++) {
    const value = tile.values[index];
    const levels = ramps[tile.classes?.[index] ?? 0];
    pixels[index] = Number.isFinite(value) ? levels[levelOf(value, scale)] : nonFinite;
  }
  const small = new OffscreenCanvas(tile.width, tile.height);
  small.getContext('2d')?.putImageData(image, 0, 0);

  const canvas = document.createElement('canvas');
  canvas.width = widthPx * devicePixelRatio;
  canvas.height = heightPx * devicePixelRatio;
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingEnabled = false;
  context.drawImage(small, 0, 0, widthPx, heightPx);

  const [cellWidth, cellHeight] = [widthPx / tile.width, heightPx / tile.height];
  const arm = Math.min(cellWidth, cellHeight, 16) * 0.3;
  if (Math.min(cellWidth, cellHeight) < CROSS_MIN_PX) return canvas;
  context.strokeStyle = colors.surface;
  pixels.forEach((pixel, index) => {
    if (pixel !== nonFinite) return;
    const x = ((index % tile.width) + 0.5) * cellWidth;
    const y = (Math.floor(index / tile.width) + 0.5) * cellHeight;
    context.moveTo(x - arm, y - arm);
    context.lineTo(x + arm, y + arm);
    context.moveTo(x + arm, y - arm);
    context.lineTo(x - arm, y + arm);
  });
  context.stroke();
  return canvas;
}
