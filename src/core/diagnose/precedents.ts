import { gistOf } from '../protocol/result';
import type { Numbers } from './numbers';
import { STANDING, type Cause, type Detector, type Evidence } from './subject';

/** Tensors of one shape take turns in a layer, and each may have a fault of its own. */
const KEPT_PER_SHAPE = 8;

/** The causes that explained a row: who found each, and what it said apart from its figures. */
type Precedent = { detect: Detector; gist: string; standing: number }[];

const shapeOf = ({ measurement }: Numbers): string => measurement.shape.join();

async function repeat(precedent: Precedent, evidence: Evidence): Promise<Cause[] | undefined> {
  const causes: Cause[] = [];
  for (const { detect, gist, standing } of precedent) {
    const cause = await detect({ ...evidence, found: [...evidence.found, ...causes] });
    if (cause?.standing !== standing || gistOf(cause) !== gist) return undefined;
    causes.push(cause);
  }
  return causes;
}

/**
 * The rows of a long table fail alike. What explained one is tested first on the next, and spares
 * the search where it holds there too.
 */
export class Precedents {
  readonly #byShape = new Map<string, Precedent[]>();

  async causesOf(numbers: Numbers, evidence: Evidence): Promise<Cause[] | undefined> {
    const known = this.#byShape.get(shapeOf(numbers)) ?? [];
    for (const [at, precedent] of known.entries()) {
      const causes = await repeat(precedent, evidence);
      if (!causes) continue;
      known.unshift(...known.splice(at, 1));
      return causes;
    }
    return undefined;
  }

  add(numbers: Numbers, found: readonly (readonly [Cause, Detector])[]): void {
    const isSettled = found.every(
      ([{ standing, isLastResort }]) => standing <= STANDING.confined && !isLastResort,
    );
    if (found.length === 0 || !isSettled) return;
    const precedent = found.map(([cause, detect]) => ({
      detect: cause.retest ?? detect,
      gist: gistOf(cause),
      standing: cause.standing,
    }));
    const known = this.#byShape.get(shapeOf(numbers)) ?? [];
    this.#byShape.set(shapeOf(numbers), [precedent, ...known].slice(0, KEPT_PER_SHAPE));
  }
}
