import { fileName } from '../../errors';
import type { Finding, Invocation } from '../../protocol/result';
import { invocationText } from '../../protocol/invocation-text';
import type { Kernel } from '../rewrite/kernel';
import type { Position } from '../shader';
import { pathTo } from './cells';
import type { BoundsCheck } from './bounds';
import { isCarried, type SharedFault } from './fault-ids';
import type { Report } from './reports';
import type { Shadow } from './shadow';
import type { Site } from './shared-variable';

export type SanitizerFinding = Finding &
  Position & {
    /** What the finding is about, so that one fault is told once however it was met. */
    subject: string;
  };

export function blame(
  kernel: Kernel,
  { group, local }: { group: number; local: number },
): { invocation: Invocation; who: string } {
  const invocation = kernel.invocationAt(group, local);
  const sizes = { workgroups: kernel.dispatch.workgroups, workgroupSize: kernel.workgroupSize };
  return { invocation, who: invocationText(invocation, sizes) };
}

const positionOf = ({ file, line, column }: Position): Position => ({ file, line, column });

export function boundsFinding(
  kernel: Kernel,
  check: BoundsCheck,
  report: Report,
): SanitizerFinding {
  const { invocation, who } = blame(kernel, report);
  const [bits] = report.data;
  const signed = bits | 0;
  const wrapped = signed < 0 && signed > -(2 ** 24) ? ` (${signed}, wrapped around)` : '';
  const index = check.step.scalar === 'i32' ? signed : `${bits}${wrapped}`;
  return {
    kind: 'out-of-bounds',
    message: `Invocation ${who} ${check.verb} ${check.text} at index ${index}, but the length of ${check.array} is ${String(check.step.length)}.`,
    ...positionOf(check),
    invocation,
    subject: `${check.verb} ${check.array}`,
  };
}

const byPosition = (a: Site, b: Site): number =>
  a.file.localeCompare(b.file) || a.line - b.line || a.touch.localeCompare(b.touch);

function unordered(shadow: Shadow, sameWorkgroup: boolean): string {
  if (shadow.space === 'workgroup') return 'No workgroupBarrier() lies between them.';
  return sameWorkgroup
    ? 'No storageBarrier() lies between them, and workgroupBarrier() does not order storage.'
    : 'They are in different workgroups, which nothing orders within a dispatch.';
}

/** A race stands on the later of its two lines, whichever access ran first. */
export function sharedFinding(fault: SharedFault, report: Report): SanitizerFinding {
  const { shadow, variable, site, other } = fault;
  const { kernel } = shadow;
  const [cell, bits] = report.data;
  const element =
    variable.name + pathTo(variable.type, cell * variable.cellSize, variable.cellSize);
  const subject = variable.name;
  const second = { site, ...blame(kernel, report) };
  if (!other) {
    return {
      kind: 'uninitialized',
      message: `Invocation ${second.who} reads ${element}, which nothing has written${site.touch === 'observe' ? ' before the last barrier' : ''}. WebGPU fills workgroup memory with zeros, but native runtimes often turn that off.`,
      ...positionOf(site),
      invocation: second.invocation,
      subject,
    };
  }
  const owner = shadow.owner(bits, report.group);
  const first = { site: other, ...blame(kernel, owner) };
  const [there, here] = byPosition(other, site) <= 0 ? [first, second] : [second, first];
  const otherFile = there.site.file === here.site.file ? '' : ` of ${fileName(there.site.file)}`;
  const hazard = isCarried(fault)
    ? '. A store to one component may write the whole vector back, as on Metal and Direct3D'
    : ` (${site.touch} after ${other.touch} in this run)`;
  const act = ({ touch }: Site, object: string): string =>
    touch === 'carry' ? `writes to the vector that holds ${object}` : `${touch}s ${object}`;
  return {
    kind: 'race',
    message: `Invocation ${here.who} ${act(here.site, element)} on line ${here.site.line}, and invocation ${there.who} ${act(there.site, 'it')} on line ${there.site.line}${otherFile}${hazard}. ${unordered(shadow, owner.group === report.group)}`,
    ...positionOf(here.site),
    related: positionOf(there.site),
    invocation: here.invocation,
    subject,
  };
}

const keyOf = ({ kind, file, line, related, subject }: SanitizerFinding): string =>
  JSON.stringify([kind, file, line, related?.file, related?.line, subject]);

/** Each fault once, in the order of the source. */
export function distinct<Item extends SanitizerFinding>(findings: Item[]): Item[] {
  const racing = new Set(
    findings.filter(({ kind }) => kind === 'race').map(({ subject }) => subject),
  );
  const seen = new Set<string>();
  return (
    findings
      .filter((finding) => !seen.has(keyOf(finding)) && seen.add(keyOf(finding)))
      // A read that overtakes its write is the race again, and only on some schedules.
      .filter(({ kind, subject }) => kind !== 'uninitialized' || !racing.has(subject))
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column)
  );
}
