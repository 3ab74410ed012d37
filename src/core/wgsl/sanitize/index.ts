import type { Finding } from '../../protocol/result';
import { Kernel, type Dispatch } from '../rewrite/kernel';
import type { Relaunch } from '../rewrite/records';
import { MemoryChecks } from './checks';
import { distinct, type SanitizerFinding } from './findings';
import { NonFiniteSearch } from './non-finite';

export { distinct, type SanitizerFinding };

/** The other two kinds are legal WGSL. */
export const isFault = ({ kind }: Finding): boolean => kind === 'out-of-bounds' || kind === 'race';

/** One dispatch with checks written into it, which can then be run on any contents. */
export class Sanitizer {
  readonly #checks: MemoryChecks;
  #nonFinite?: NonFiniteSearch;

  constructor(dispatch: Dispatch) {
    this.#checks = new MemoryChecks(new Kernel(dispatch));
  }

  /** What could not be checked becomes a note. */
  async run(
    relaunch: Relaunch,
    isWaived: (finding: Finding) => boolean,
  ): Promise<SanitizerFinding[]> {
    const fails = (finding: Finding): boolean => isFault(finding) && !isWaived(finding);
    const { findings, sawNonFinite } = await this.#checks.search(relaunch, fails);
    if (!sawNonFinite) return distinct(findings);
    this.#nonFinite ??= new NonFiniteSearch(this.#checks.kernel);
    return distinct([...findings, ...(await this.#nonFinite.search(relaunch))]);
  }
}
