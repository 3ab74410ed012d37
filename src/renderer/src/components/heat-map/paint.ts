import { brief } from '../../format';
import type { Palette } from '../../theme/palette';
import { colorsOf, levelOf, levelsOf } from './colors';
import type { ColorScale, Tile } from './types';

/** Below this, a cross would only blur a pixel. */
const CROSS_MIN_PX = 7;
/** A cell of this size has room for its value. */
const LABEL_MIN_PX = { width: 46, height: 16 };

/** Black or white, whichever reads better on this RGBA pixel. */
function inkOn(pixel: number): string {
  const [red, green, blue] = [0, 8, 16].map((shift) => (((pixel >>> shift) & 255) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? '#000' : '#fff';
}

/** The tile at its size on screen, since scaling it later would blur its cells. */
export function paint(
  tile: Tile,
  scale: ColorScale,
  colors: Palette,
  [widthPx, heightPx]: number[],
  isCellByCell: boolean,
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
  const hasLabels =
    isCellByCell && cellWidth >= LABEL_MIN_PX.width && cellHeight >= LABEL_MIN_PX.height;
  Object.assign(context, {
    font: `11px ${colors.font}`,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  pixels.forEach((pixel, index) => {
    const x = ((index % tile.width) + 0.5) * cellWidth;
    const y = (Math.floor(index / tile.width) + 0.5) * cellHeight;
    if (hasLabels && 'ramp' in scale.classes[tile.classes?.[index] ?? 0]) {
      context.fillStyle = inkOn(pixel);
      return context.fillText(brief(tile.values[index]), x, y);
    }
    if (pixel !== nonFinite) return;
    context.moveTo(x - arm, y - arm);
    context.lineTo(x + arm, y + arm);
    context.moveTo(x + arm, y - arm);
    context.lineTo(x - arm, y + arm);
  });
  context.stroke();
  return canvas;
}
