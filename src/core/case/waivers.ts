import type { Location } from '../errors';
import type { Finding } from '../protocol/result';
import type { Loaded } from './load';
import type { WaiverSpec } from './schema/waiver';

export type PlacedWaiver = WaiverSpec & { written: Required<Location> };

/** With absolute paths, and with their places in the case. */
export const placedWaivers = ({ spec, root, host }: Loaded): PlacedWaiver[] =>
  (spec.waive ?? []).map((waiver, index) => ({
    ...waiver,
    ...(waiver.file && { file: host.resolve(root.file, '..', waiver.file) }),
    written: root.at('waive', index).location(),
  }));

/** The lines on which a case accepts what the sanitizer finds. */
export class Waivers {
  readonly all;

  constructor(loaded: Loaded) {
    this.all = placedWaivers(loaded).filter((waiver) => waiver.kind !== 'mutant');
  }

  /** Either line of a race may be the one that is waived. */
  of(finding: Finding): Waivers['all'] {
    return this.all.filter(
      ({ kind, file, line }) =>
        kind === finding.kind &&
        [finding, finding.related].some((at) => at?.line === line && at.file === (file ?? at.file)),
    );
  }

  /** A waived finding stays on show, as a note. */
  apply(finding: Finding): Finding {
    const waiver = this.of(finding).at(0);
    if (!waiver) return finding;
    const message = `Waived ${finding.kind} (${waiver.reason}): ${finding.message}`;
    return { ...finding, kind: 'note', message };
  }

  /** Lines move when a kernel is edited, and a waiver that is left behind could hide a new fault. */
  unused(findings: readonly Finding[]): Finding[] {
    const used = new Set(findings.flatMap((finding) => this.of(finding)));
    return this.all
      .filter((waiver) => !used.has(waiver))
      .map(({ kind, line, written }) => ({
        kind: 'note',
        message: `This waives nothing: the sanitizer found no ${kind} on line ${line}.`,
        ...written,
      }));
  }
}
