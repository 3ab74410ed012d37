import type { RawFormat } from '../formats/raw';

/** How to read files that have no known format. A file that has one is read as that. */
export interface OpenOptions {
  raw?: RawFormat;
  /** The path of a `*.layout.yaml` file, or the text of one. */
  layout?: string | { text: string };
}
