import type { Blueprint } from '../../../core/case/blueprint';
import type { ElementBytes } from '../../../core/case/element';
import { outputOf, type Launch, type Value } from '../../../core/case/graph';
import { passesOf } from '../../../core/case/passes';
import { DTYPES } from '../../../core/dtypes';
import { InputError } from '../../../core/errors';
import type { ProbeRequest, Writer } from '../../../core/protocol/probe';
import type { Finding } from '../../../core/protocol/result';
import { readBytes } from '../../../core/tensor/read';
import { Probe } from '../../../core/wgsl/probe';
import type { WatchedElement } from '../../../core/wgsl/probe/writers';
import type { Evaluation } from '../run/evaluation';
import { candidateLaunches, mayWrite, writerOf } from './probe-stages';
import { Relauncher } from './relauncher';

/** The dispatch that is probed. */
export interface Subject {
  launch: Launch;
  pass: Launch;
  index: number;
  probe: Probe;
  element?: ElementBytes;
  watched?: WatchedElement;
  writers: Writer[];
  notes: Finding[];
}

const hasWritten = ({ writers }: Subject): boolean =>
  writers.some(({ changedNothing }) => !changedNothing);

const withNote = (subject: Subject, note: Omit<Finding, 'kind'>): Subject => ({
  ...subject,
  notes: [...subject.notes, { kind: 'note', ...note }],
});

async function bytesIn(
  evaluation: Evaluation,
  buffer: Value,
  { from, to }: ElementBytes,
): Promise<Uint8Array> {
  const { tensor } = await evaluation.one(buffer);
  // A view may have another dtype than its buffer.
  const { blockBytes, blockElements } = DTYPES[tensor.dtype];
  const first = Math.floor(from / blockBytes);
  const count = Math.ceil(to / blockBytes) - first;
  const bytes = await readBytes(tensor, first * blockElements, count * blockElements);
  return bytes.subarray(from - first * blockBytes, to - first * blockBytes);
}

/** Writers are held to the element as the whole stage leaves it, or else as `pass` does. */
async function probePass(
  relauncher: Relauncher,
  launch: Launch,
  index: number,
  element?: ElementBytes,
  until: 'stage' | 'pass' = 'stage',
): Promise<Subject> {
  const { evaluation } = relauncher;
  const pass = passesOf(launch)[index];
  await evaluation.evaluate([...pass.buffers.values()].filter(({ fromGpu }) => fromGpu));
  const probe = new Probe(await relauncher.dispatchOf(pass), relauncher.relaunch(pass));
  const subject = { launch, pass, index, probe, element, writers: [], notes: [] };
  const slot = element && writerOf(pass.dispatches[0].bindings, element);
  if (!slot) return subject;
  const { buffer, dtype, from } = element;
  const output = outputOf(until === 'stage' ? launch : pass, buffer);
  const held = await bytesIn(evaluation, output, element);
  const before = await bytesIn(evaluation, pass.buffers.get(buffer) as Value, element);
  const watched = { slot, from: from - slot.offset, dtype, before, held };
  return { ...subject, watched, ...(await probe.writers(watched)) };
}

/** The last pass that wrote or changed the element, if any did, and what to show if none did. */
async function lastToWrite(
  relauncher: Relauncher,
  launches: Launch[],
  element: ElementBytes,
): Promise<{ found?: Subject; tried: Subject[] }> {
  const tried: Subject[] = [];
  for (const launch of launches) {
    for (const [index, pass] of [...passesOf(launch).entries()].reverse()) {
      if (!mayWrite(pass, element)) continue;
      const subject = await probePass(relauncher, launch, index, element);
      if (hasWritten(subject)) return { found: subject, tried };
      tried.push(subject);
    }
    const first = tried[tried.length - 1];
    if (first.watched && Buffer.compare(first.watched.before, first.watched.held) !== 0) {
      const message = `This stage changed ${element.text} in the plain run, by a store that the probe did not see.`;
      return { found: withNote(first, { message }), tried };
    }
  }
  return { tried };
}

/** `shown` did not write the element, and gets a note of the stage or pass that did. */
function pointingTo(found: Subject | undefined, shown: Subject, { text }: ElementBytes): Subject {
  if (!found) return shown;
  const { file, line, column } = found.writers.at(0) ?? {};
  const message =
    found.launch === shown.launch && hasWritten(found)
      ? `The last pass of this stage to write ${text} is pass ${found.index}.`
      : `${text} is as stage "${found.launch.stage}" left it.`;
  return withNote(shown, { message, file, line, column });
}

/** A stage that is named is kept, and a note points to the earlier one that wrote the element. */
async function writingPass(
  relauncher: Relauncher,
  launches: Launch[],
  element: ElementBytes,
  named?: string,
): Promise<Subject> {
  const { found, tried } = await lastToWrite(relauncher, launches, element);
  const own = tried.filter(({ launch }) => launch.stage === named);
  if (found && (own.length === 0 || found.launch.stage === named)) return found;
  const idle = own.length > 0 ? own : tried;
  const shown = idle.find(({ writers }) => writers.length > 0) ?? idle[0];
  return pointingTo(found, shown, element);
}

export async function findSubject(
  blueprint: Blueprint,
  evaluation: Evaluation,
  request: ProbeRequest,
): Promise<Subject> {
  const { launches, element } = candidateLaunches(blueprint, request);
  const { stage, pass: index = 0 } = request;
  const relauncher = new Relauncher(evaluation);
  if (element && request.pass === undefined)
    return writingPass(relauncher, launches, element, stage);
  const isOpen = element && launches.length > 1 && launches[0].stage !== stage;
  const launch = isOpen ? (await writingPass(relauncher, launches, element)).launch : launches[0];
  const passes = passesOf(launch);
  if (index >= passes.length) {
    throw new InputError({
      problem: `There is no pass ${index}`,
      remedy: `Stage "${launch.stage}" has ${passes.length}, counted from 0.`,
    });
  }
  const isLast = element && !passes.slice(index + 1).some((pass) => mayWrite(pass, element));
  const subject = await probePass(relauncher, launch, index, element, isLast ? 'stage' : 'pass');
  if (!element || hasWritten(subject)) return subject;
  return pointingTo((await lastToWrite(relauncher, launches, element)).found, subject, element);
}
