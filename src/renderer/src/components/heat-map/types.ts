export interface Cell {
  row: number;
  column: number;
}

/** A block of cells. Starts are included and ends are not. */
export interface Area {
  rows: [start: number, end: number];
  columns: [start: number, end: number];
}

/** How a map's rows and cells are called, where that is not by their numbers. */
export interface Naming {
  /** The tensor's axes that the rows run through. */
  rowSizes: number[];
  row: (row: number) => string;
  area: (area: Area) => string;
}

/** An area, to be reduced to `height` by `width` pixels. Neither exceeds the area's own size. */
export interface TileRequest extends Area {
  height: number;
  width: number;
}

export interface Tile {
  height: number;
  width: number;
  /** The cells behind one pixel, where the last pixel has fewer. Unset: the area divides evenly. */
  rowsPerPixel?: number;
  columnsPerPixel?: number;
  /** Row-major. Give each pixel its most extreme cell, so that one outlier shows at every zoom. */
  values: ArrayLike<number>;
  /** Each pixel's index in the scale's `classes`. Unset: the first. */
  classes?: ArrayLike<number>;
}

export type Ramp = 'sequential' | 'diverging' | 'calm' | 'alarm';

/** Pixels of a class take their colour from a ramp, by value, or all have one colour. */
export type PixelClass = { label: string; ramp: Ramp } | { label: string; color: string };

export interface ColorScale {
  min: number;
  max: number;
  log?: boolean;
  /** NaN and infinity have a mark of their own in every class. */
  classes: PixelClass[];
}
