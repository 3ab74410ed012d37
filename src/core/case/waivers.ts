import { fileName, type Location } from '../errors';
import type { Finding } from '../protocol/result';
import type { Loaded } from './load';
import type { WaiverSpec } from './schema/waiver';

export type PlacedWaiver = WaiverSpec & { written: Required<Location> };

/** With absolute paths, and with their places in the case. */
export const placedWaivers = ({ spec, root, host }: Loaded): PlacedWaiver[] =>
  (spec.waive ?? []).map((waiver, index) => ({
    ...waiver,
    ...(waiver.file && { file: host.resolve(root.file, '..', waiver.file) }),
    ...(waiver.kind === 'race' &&
      waiver.otherFile && { otherFile: host.resolve(root.file, '..', waiver.otherFile) }),
    written: root.at('waive', index).location(),
  }));

type LineWaiver = Exclude<PlacedWaiver, { kind: 'mutant' }>;

const isOn = ({ file, line }: LineWaiver, at: Location): boolean =>
  at.line === line && at.file === (file ?? at.file);

/** A race is waived only as the pair of lines that the waiver names, in either order. */
function covers(waiver: LineWaiver, finding: Finding): boolean {
  if (waiver.kind !== finding.kind) return false;
  if (waiver.kind !== 'race') return isOn(waiver, finding);
  const { line, otherLine = line, otherFile } = waiver;
  const names = (one: Location, other: Location): boolean =>
    isOn(waiver, one) && other.line === otherLine && other.file === (otherFile ?? one.file);
  const { related = finding } = finding;
  return names(finding, related) || names(related, finding);
}

function soughtText(waiver: LineWaiver): string {
  const { kind, line } = waiver;
  if (kind !== 'race') return `${kind} on line ${line}`;
  const { otherLine = line, otherFile } = waiver;
  if (otherLine === line && !otherFile) return `race within line ${line}`;
  return `race between line ${line} and line ${otherLine}${otherFile ? ` of ${fileName(otherFile)}` : ''}`;
}

/** The lines on which a case accepts what the sanitizer finds. */
export class Waivers {
  readonly all: LineWaiver[];

  /** `pathInCase` gives a file as the case would name it. */
  constructor(
    loaded: Loaded,
    readonly pathInCase: (file: string) => string,
  ) {
    this.all = placedWaivers(loaded).filter((waiver) => waiver.kind !== 'mutant');
  }

  of(finding: Finding): LineWaiver[] {
    return this.all.filter((waiver) => covers(waiver, finding));
  }

  /** A waived finding stays on show, as a note. */
  apply(finding: Finding): Finding {
    const waiver = this.of(finding).at(0);
    if (!waiver) return { ...finding, message: finding.message + this.#advice(finding) };
    const message = `Waived ${finding.kind} (${waiver.reason}): ${finding.message}`;
    return { ...finding, kind: 'note', message };
  }

  /** For a race that shares just one line with a waiver, whose author may take it for waived. */
  #advice(finding: Finding): string {
    const { kind, file, line, related } = finding;
    if (kind !== 'race' || !file || !related?.file) return '';
    const near = this.all.find(
      (it) => it.kind === kind && (isOn(it, finding) || isOn(it, related)),
    );
    if (!near) return '';
    const fields = [
      `file: ${this.pathInCase(file)}`,
      `line: ${String(line)}`,
      ...(related.file === file ? [] : [`otherFile: ${this.pathInCase(related.file)}`]),
      ...(related.line === line ? [] : [`otherLine: ${String(related.line)}`]),
    ];
    return ` The case waives only a ${soughtText(near)}. If this one is meant too, add { kind: race, ${fields.join(', ')}, reason: … }.`;
  }

  /** Lines move when a kernel is edited, and a waiver that is left behind could hide a new fault. */
  unused(findings: readonly Finding[]): Finding[] {
    const used = new Set(findings.flatMap((finding) => this.of(finding)));
    return this.all
      .filter((waiver) => !used.has(waiver))
      .map((waiver) => ({
        kind: 'note',
        message: `This waives nothing: the sanitizer found no ${soughtText(waiver)}.`,
        ...waiver.written,
      }));
  }
}
