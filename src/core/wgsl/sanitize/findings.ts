import { fileName } from '../../errors';
import type { Finding, Invocation } from '../../protocol/result';
import { invocationText } from '../../protocol/invocation-text';
import type { Kernel } from '../rewrite/kernel';
import type { Position } from '../shader';
import { pathTo } from './cells';
import type { BoundsCheck, MatrixCheck } from './bounds';
import { isCarried, type SharedFault } from './fault-ids';
import type { Report } from './reports';
import type { Shadow } from './shadow';
import type { Site } from './shared-variable';

export type SanitizerFinding = Finding &
  Position & {
    /** What the finding is about, so that one fault is told once however it was met. */
    subject: string;
  };

export const isOutOfBounds = ({ kind }: Finding): boolean => kind === 'out-of-bounds';

export function blame(
  kernel: Kernel,
  { group, local }: { group: number; local: number },
): { invocation: Invocation; who: string } {
  const invocation = kernel.invocationAt(group, local);
  const sizes = { workgroups: kernel.dispatch.workgroups, workgroupSize: kernel.workgroupSize };
  return { invocation, who: invocationText(invocation, sizes) };
}

const positionOf = ({ file, line, column }: Position): Position => ({ file, line, column });

function indexText(bits: number, scalar: 'u32' | 'i32'): string {
  const signed = bits | 0;
  const wrapped = signed < 0 && signed > -(2 ** 24) ? ` (${signed}, wrapped around)` : '';
  return scalar === 'i32' ? String(signed) : `${bits}${wrapped}`;
}

function matrixOverrun(
  { verb, array, access }: MatrixCheck,
  [offset, stride]: Uint32Array,
): string {
  const { lines, lineElements, length, isColumnMajor } = access;
  const line = isColumnMajor ? 'column' : 'row';
  const act = `${verb} ${lines} ${line}s of a matrix in ${array} from index ${indexText(offset, 'u32')} with a stride of ${indexText(stride, 'u32')}`;
  return stride < lineElements
    ? `${act}, but one ${line} takes ${lineElements} elements`
    : `${act}, up to index ${offset + (lines - 1) * stride + lineElements - 1}, but the length of ${array} is ${length}`;
}

/** The subject of a sentence, in lower case. */
const actorText = (who: string, bySubgroup: boolean): string =>
  `${bySubgroup ? 'the subgroup of ' : ''}invocation ${who}`;

const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;

export function boundsFinding(
  kernel: Kernel,
  check: BoundsCheck,
  report: Report,
): SanitizerFinding {
  const { invocation, who } = blame(kernel, report);
  const act =
    'access' in check
      ? matrixOverrun(check, report.data)
      : `${check.verb} ${check.text} at index ${indexText(report.data[0], check.step.scalar)}, but the length of ${check.array} is ${String(check.step.length)}`;
  return {
    kind: 'out-of-bounds',
    message: sentence(`${actorText(who, 'access' in check)} ${act}`),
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
      message: sentence(
        `${actorText(second.who, site.bySubgroup)} reads ${element}, which nothing has written${site.touch === 'observe' ? ' before the last barrier' : ''}. WebGPU fills workgroup memory with zeros, but native runtimes often turn that off`,
      ),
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
  const act = ({ who, site: { touch, bySubgroup, line } }: typeof here, object: string): string =>
    `${actorText(who, bySubgroup)} ${touch === 'carry' ? 'writes to the vector that holds' : `${touch}s`} ${object} on line ${line}`;
  return {
    kind: 'race',
    message: `${sentence(`${act(here, element)}, and ${act(there, 'it')}${otherFile}${hazard}`)} ${unordered(shadow, owner.group === report.group)}`,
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
