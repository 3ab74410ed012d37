import type { Finding } from '../../protocol/result';
import { Kernel, type Dispatch } from '../rewrite/kernel';
import type { Relaunch } from '../rewrite/records';
import { MemoryChecks } from './checks';
import { uncheckedExchanges } from './exchanges';
import { distinct, isOutOfBounds, type SanitizerFinding } from './findings';
import { NonFiniteSearch } from './non-finite';
import { RacePairs } from './race-pairs';

export { distinct, type SanitizerFinding };

/** The other two kinds are legal WGSL. */
export const isFault = ({ kind }: Finding): boolean => kind === 'out-of-bounds' || kind === 'race';

/** One dispatch with checks written into it, which can then be run on any contents. */
export class Sanitizer {
  readonly #checks: MemoryChecks;
  /** Finds the indices that only the rounding of a binding's size keeps in bounds. */
  readonly #paddingChecks?: MemoryChecks;
  readonly #notes: SanitizerFinding[];
  #races?: RacePairs;
  #nonFinite?: NonFiniteSearch;

  constructor(dispatch: Dispatch) {
    const kernel = new Kernel(dispatch);
    const trimmed = kernel.trimmed();
    this.#checks = new MemoryChecks(kernel);
    this.#notes = uncheckedExchanges(kernel);
    this.#paddingChecks = trimmed && new MemoryChecks(trimmed);
  }

  /** What could not be checked becomes a note. */
  async run(
    relaunch: Relaunch,
    isWaived: (finding: Finding) => boolean,
  ): Promise<SanitizerFinding[]> {
    const fails = (finding: Finding): boolean => isFault(finding) && !isWaived(finding);
    const { findings, sawNonFinite } = await this.#checks.search(relaunch, fails);
    const inPadding = await this.#paddingChecks?.search(
      relaunch,
      (it) => isOutOfBounds(it) && fails(it),
    );
    findings.unshift(...(inPadding?.findings.filter(isOutOfBounds) ?? []));
    // A clean kernel pays for neither of these.
    const { kernel } = this.#checks;
    if (findings.some(({ kind }) => kind === 'race'))
      findings.unshift(...(await (this.#races ??= new RacePairs(kernel)).search(relaunch)));
    // What a kernel computes from a race is up to the schedule, and says nothing of its arithmetic.
    if (sawNonFinite && !findings.some((finding) => finding.kind === 'race' && fails(finding)))
      findings.push(...(await (this.#nonFinite ??= new NonFiniteSearch(kernel)).search(relaunch)));
    return distinct([...findings, ...this.#notes]);
  }
}
