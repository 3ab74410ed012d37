import type { BlockElement } from '../dtypes/traits';
import type { StoredValue } from './detail';
import type { OpenOptions, Whereabouts } from './open-options';

/** A file or folder, by absolute path, and how to read it. */
export interface CaptureAddress extends OpenOptions, Whereabouts {
  path: string;
}

export interface TensorAddress {
  capture: CaptureAddress;
  /** Its place in the capture's list. */
  tensor: number;
}

export interface CaptureOutline {
  format: string;
  order: 'recorded' | 'natural';
  notes: string[];
  tensors: number;
  elements: number;
}

export interface ListedTensor {
  name: string;
  dtype: string;
  shape: readonly number[];
  /** Why it cannot be decoded. */
  unsupported?: string;
}

/** Positions count elements in C order. */
export interface TensorStats {
  /** Of the finite values. Null where there is none. */
  min: number | null;
  max: number | null;
  mean: number | null;
  minAt: number | null;
  maxAt: number | null;
  zeros: number;
  nan: number;
  infinite: number;
  firstNonFinite: number | null;
  firstNan: number | null;
}

/** Finite values in [from, to). The last bin includes its end. */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

export interface ValueHistogram {
  byValue: Bin[];
  /** |value| in powers of two, without the zeros. */
  byMagnitude: Bin[];
}

/** Two axes of a tensor, with the others held at `index`. A null axis has one cell. */
export interface Plane {
  rowAxis: number | null;
  columnAxis: number | null;
  /** One entry for each axis. Those of the two free axes are ignored. */
  index: readonly number[];
}

/** Starts are included and ends are not. */
export interface PlaneArea {
  rows: [start: number, end: number];
  columns: [start: number, end: number];
}

/** Each pixel holds its NaN or infinity, or else its value that is furthest from the mean. */
export interface ValueTile {
  height: number;
  width: number;
  rowsPerPixel: number;
  columnsPerPixel: number;
  values: Float64Array;
  /** Where each value lies: its row times the plane's columns, plus its column. */
  places: Float64Array;
}

export interface CellDetail extends StoredValue {
  /** Sign, exponent and mantissa in binary, for a float. */
  fields?: [string, string, string];
  /** Null for a value that was parsed or unpickled. `isInflated`: within a deflated member. */
  stored: { file: string; byteOffset: number; isInflated: boolean } | null;
  block?: BlockElement & { index: number; element: number };
}

export interface CapturePreview {
  notes: string[];
  /** The first few tensors. Their figures cover only their first values. */
  tensors: (ListedTensor & { firstValues: string[]; stats: TensorStats })[];
}

/** A request with a `lane` supersedes the last one in it, and `stop(lane)` ends it. Both reject. */
export interface CaptureApi {
  /** Reads the headers again. Null for a file of no known format. */
  openCapture(capture: CaptureAddress): Promise<CaptureOutline | null>;
  captureTensors(capture: CaptureAddress): Promise<ListedTensor[]>;
  /** For as many tensors from `start` on as take a moment, and at least one. Null: unsupported. */
  captureStats(
    capture: CaptureAddress,
    start: number,
    lane: string,
  ): Promise<(TensorStats | null)[]>;
  tensorStats(address: TensorAddress, lane: string): Promise<TensorStats>;
  valueHistogram(address: TensorAddress, lane: string): Promise<ValueHistogram>;
  /** At most `height` by `width` pixels. */
  valueTile(
    address: TensorAddress,
    plane: Plane,
    view: PlaneArea & { height: number; width: number },
    lane?: string,
  ): Promise<ValueTile>;
  /** The values of a screenful of cells as text, by row. */
  valueGrid(address: TensorAddress, plane: Plane, area: PlaneArea): Promise<string[]>;
  cellDetail(address: TensorAddress, flat: number): Promise<CellDetail>;
  /** A file's size and first bytes, for working out its layout. */
  fileHead(capture: CaptureAddress): Promise<{ size: number; bytes: Uint8Array }>;
  previewCapture(capture: CaptureAddress): Promise<CapturePreview>;
}
