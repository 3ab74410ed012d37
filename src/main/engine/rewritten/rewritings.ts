import type { Dispatch } from '../../../core/wgsl/rewrite/kernel';
import { Recent } from '../recent';

/** Each character of a kernel keeps about a hundred bytes of tree. */
const KEPT_CHARACTERS = 1 << 18;

/** The rewritten kernels of the last few runs. */
export class Rewritings<T> {
  readonly #kept = new Recent<T>(KEPT_CHARACTERS);

  of(key: string, { shader }: Dispatch, rewrite: () => T): T {
    const known = this.#kept.get(key);
    if (known) return known;
    const rewritten = rewrite();
    this.#kept.set(key, rewritten, shader.text.length);
    this.#kept.sweep(new Set([key]));
    return rewritten;
  }
}
