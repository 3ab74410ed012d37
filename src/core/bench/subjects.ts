import type { Blueprint } from '../case/blueprint';
import type { Launch } from '../case/graph';
import type { StageRun } from '../case/stage';
import type { Work } from '../protocol/bench';
import type { BufferId, Command, TimedSubject } from '../protocol/runner';
import { summarize } from './statistics';

export type LaunchedStage = StageRun & { launch: Launch };

export const MATRIX_FEATURE = 'chromium-experimental-subgroup-matrix';

/** Each stage of each arm, at the first step from `fromStep` on at which it launches. */
export function timedStages({ stages }: Blueprint, fromStep = 0): LaunchedStage[] {
  const first = new Map<string, LaunchedStage>();
  for (const stage of stages) {
    const key = JSON.stringify([stage.index, stage.context.arm]);
    if (stage.launch && stage.table.step >= fromStep && !first.has(key))
      first.set(key, stage as LaunchedStage);
  }
  return [...first.values()];
}

/** The stages that run together at the earliest of their steps, by arm. */
export function wholeSteps(
  stages: readonly LaunchedStage[],
): Map<string | undefined, LaunchedStage[]> {
  const steps = new Map<string | undefined, LaunchedStage[]>();
  for (const stage of stages) {
    const step = steps.get(stage.context.arm) ?? [];
    if (step.length === 0 || step[0].table.step === stage.table.step) step.push(stage);
    steps.set(stage.context.arm, step);
  }
  return steps;
}

function declared({ spec, place, table }: StageRun, key: 'bytes' | 'flops'): number | undefined {
  if (spec[key] === undefined) return undefined;
  const count = place.at(key).number(spec[key], table.scope);
  if (count >= 0 && count < Infinity) return count;
  throw place.at(key).error({ expected: 'a count of 0 or more', found: String(count) });
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

const boundBytes = ({ dispatches }: Launch): number =>
  sum(dispatches.flatMap(({ bindings }) => bindings.map(({ size }) => size)));

export function workOf(stages: readonly LaunchedStage[], samplesUs: readonly number[]): Work {
  const times = summarize(samplesUs);
  const bytes = sum(stages.map((stage) => declared(stage, 'bytes') ?? boundBytes(stage.launch)));
  const counts = stages.flatMap((stage) => declared(stage, 'flops') ?? []);
  const flops = counts.length > 0 ? sum(counts) : null;
  const billionsPerSecond = (count: number): number => count / times.medianUs / 1000;
  return {
    ...times,
    bytes,
    gbPerSecond: billionsPerSecond(bytes),
    flops,
    gflopPerSecond: flops === null ? null : billionsPerSecond(flops),
    matrices: stages.some(({ launch }) =>
      launch.dispatches.some(({ kernel }) => kernel.features.includes(MATRIX_FEATURE)),
    ),
  };
}

function buffersOf(command: Command): BufferId[] {
  if (command.op === 'dispatch') {
    const { bindings, workgroups } = command;
    return [...bindings, ...(Array.isArray(workgroups) ? [] : [workgroups])].map(
      ({ buffer }) => buffer,
    );
  }
  return [
    ...('from' in command ? [command.from.buffer] : []),
    ...('to' in command ? [command.to.buffer] : []),
  ];
}

/**
 * Moves the copies that restore a kernel's inputs ahead of the clock, so that dispatches follow
 * each other as they would in an application. Poison is left out: no output is looked at.
 */
export function timedSubject(commands: readonly Command[]): TimedSubject {
  const subject: TimedSubject = { before: [], timed: [] };
  const busy = new Set<BufferId>();
  for (const command of commands) {
    if (command.op === 'fill' || command.op === 'read') continue;
    const buffers = buffersOf(command);
    if (command.op === 'copy' && !buffers.some((buffer) => busy.has(buffer))) {
      subject.before.push(command);
      continue;
    }
    subject.timed.push(command);
    for (const buffer of buffers) if (typeof buffer === 'number') busy.add(buffer);
  }
  return subject;
}
