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

const namesPair = (waiver: LineWaiver): boolean =>
  waiver.kind === 'race' && (waiver.otherLine !== undefined || waiver.otherFile !== undefined);

const touches = (waiver: LineWaiver, finding: Finding): boolean =>
  waiver.kind === finding.kind && [finding, finding.related].some((at) => at && isOn(waiver, at));

/** For a race, as the pair of lines that the waiver names, in either order. */
function namesExactly(waiver: LineWaiver, finding: Finding): boolean {
  if (waiver.kind !== 'race' || finding.kind !== 'race') return touches(waiver, finding);
  const { line, otherLine = line, otherFile } = waiver;
  const names = (one: Location, other: Location): boolean =>
    isOn(waiver, one) && other.line === otherLine && other.file === (otherFile ?? one.file);
  const { related = finding } = finding;
  return names(finding, related) || names(related, finding);
}

/** A waiver of one line is meant for its race with itself, if it has one, and else for any. */
function coveredBy(waiver: LineWaiver, findings: readonly Finding[]): Finding[] {
  const named = findings.filter((finding) => namesExactly(waiver, finding));
  return named.length > 0 || namesPair(waiver)
    ? named
    : findings.filter((finding) => touches(waiver, finding));
}

function soughtText(waiver: LineWaiver): string {
  const { kind, line } = waiver;
  if (kind !== 'race' || !namesPair(waiver)) return `${kind} on line ${line}`;
  const { otherLine = line, otherFile } = waiver;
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

  /** Whether one does can depend on the other findings. */
  mayWaive(finding: Finding): boolean {
    return this.all.some((waiver) => touches(waiver, finding));
  }

  /** A waived finding stays on show, as a note. */
  apply(findings: readonly Finding[]): Finding[] {
    const reasons = new Map(
      this.all.flatMap((waiver) =>
        coveredBy(waiver, findings).map((finding) => [finding, waiver.reason] as const),
      ),
    );
    return findings.map((finding) => {
      const reason = reasons.get(finding);
      if (!reason) return { ...finding, message: finding.message + this.#advice(finding) };
      const message = `Waived ${finding.kind} (${reason}): ${finding.message}`;
      return { ...finding, kind: 'note', message };
    });
  }

  /** For a race that shares just one line with a waiver, whose author may take it for waived. */
  #advice(finding: Finding): string {
    const { kind, file, line, related } = finding;
    if (kind !== 'race' || !file || !related?.file || !this.mayWaive(finding)) return '';
    const fields = [
      `file: ${this.pathInCase(file)}`,
      `line: ${String(line)}`,
      ...(related.file === file ? [] : [`otherFile: ${this.pathInCase(related.file)}`]),
      ...(related.line === line ? [] : [`otherLine: ${String(related.line)}`]),
    ];
    return ` The case waives another race of one of these lines. If this one is meant too, add { kind: race, ${fields.join(', ')}, reason: … }.`;
  }

  /** Lines move when a kernel is edited, and a waiver that is left behind could hide a new fault. */
  unused(findings: readonly Finding[]): Finding[] {
    return this.all
      .filter((waiver) => coveredBy(waiver, findings).length === 0)
      .map((waiver) => ({
        kind: 'note',
        message: `This waives nothing: the sanitizer found no ${soughtText(waiver)}.`,
        ...waiver.written,
      }));
  }
}
