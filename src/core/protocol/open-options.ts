import type { RawFormat } from '../formats/raw';

/** Set where a request's dumps lie on another machine, as `ssh` knows it. A layout lies here. */
export interface Whereabouts {
  remote?: { host: string };
}

/** A dump's path as the user would name it. */
export const placeOf = ({ remote }: Whereabouts, path: string): string =>
  remote ? `${remote.host}:${path}` : path;

/** How to read files that have no known format. A file that has one is read as that. */
export interface OpenOptions {
  raw?: RawFormat;
  /** The path of a `*.layout.yaml` file, or the text of one. */
  layout?: string | { text: string };
}
