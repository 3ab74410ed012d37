import { placedWaivers, type PlacedWaiver } from '../../../core/case/waivers';
import { fileName } from '../../../core/errors';
import type { Fault, Mutant, MutationReport } from '../../../core/protocol/mutate';
import type { Finding } from '../../../core/protocol/result';
import type { Subject } from './subject';

type Waiver = Extract<PlacedWaiver, { kind: 'mutant' }>;

/** Blind to spacing, so that a formatter breaks no waiver. */
const nameKey = (name: Waiver | Fault): string =>
  JSON.stringify([
    name.file,
    name.in,
    ...[name.replace, name.with].map((text) => text.replace(/\s+/g, '')),
    name.occurrence ?? 1,
  ]);

/** A waiver in any of the cases holds for all. `faults` are all that exist, whether tried or not. */
export function applyWaivers(
  subjects: readonly Subject[],
  faults: readonly Fault[],
  tried: readonly Mutant[],
): Pick<MutationReport, 'mutants' | 'waived' | 'findings'> {
  const waivers = subjects
    .flatMap(({ blueprint }) => placedWaivers(blueprint.tensors.loaded))
    .filter((waiver) => waiver.kind === 'mutant');
  const reasons = new Map(waivers.map((waiver) => [nameKey(waiver), waiver.reason]));
  const reasonFor = (mutant: Mutant): string | undefined =>
    mutant.status === 'survived' ? reasons.get(nameKey(mutant)) : undefined;
  const existing = new Set(faults.map(nameKey));
  const fates = new Map(tried.map((mutant) => [nameKey(mutant), mutant]));
  const findings = waivers.flatMap((waiver): Finding[] => {
    const mutant = fates.get(nameKey(waiver));
    const problem = !existing.has(nameKey(waiver))
      ? `${waiver.in} in ${fileName(waiver.file)} has no such mutant`
      : mutant?.killedBy
        ? `its mutant is killed by ${mutant.killedBy}`
        : mutant?.status === 'invalid' && 'its mutant is invalid';
    const message = `This waiver is stale: ${String(problem)}.`;
    return problem ? [{ kind: 'note', message, ...waiver.written }] : [];
  });
  return {
    mutants: tried.filter((mutant) => reasonFor(mutant) === undefined),
    waived: tried.flatMap((mutant) => {
      const reason = reasonFor(mutant);
      return reason === undefined ? [] : [{ ...mutant, reason }];
    }),
    findings,
  };
}
