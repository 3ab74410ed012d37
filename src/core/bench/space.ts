import type { Blueprint } from '../case/blueprint';
import type { Change } from '../case/change';
import type { Kernel } from '../case/graph';
import type { Place } from '../case/place';
import type { StageRun } from '../case/stage';
import { suggestName } from '../nearest-name';
import { settingOf } from '../protocol/bench-text';
import type { Setting } from '../protocol/run';
import { reflect } from '../wgsl/reflect';

/** A value for each axis, by its key. */
export type Point = Record<string, Setting>;

export interface StageTarget {
  stage: string;
  index: number;
  group: 'defines' | 'overrides';
}

export interface Axis {
  /** `NAME` or `stage.NAME`. */
  key: string;
  name: string;
  values: Setting[];
  /** What the case has now, where that can be told. */
  current?: Setting;
  /** Empty for a param. */
  targets: StageTarget[];
}

type Knob = Pick<StageTarget, 'group'> & { current?: Setting };

function knobsOfKernel({ shader, overrides }: Kernel): [string, Knob][] {
  const { macros, tested } = shader;
  return [
    ...tested.map((name): [string, Knob] => [name, { group: 'defines', current: false }]),
    ...Object.entries(macros).map(([name, text]): [string, Knob] => [
      name,
      { group: 'defines', current: text === '' ? true : settingOf(text) },
    ]),
    ...reflect(shader).overrides.map(({ name, default: own }): [string, Knob] => [
      name,
      { group: 'overrides', current: Object.hasOwn(overrides, name) ? overrides[name] : own },
    ]),
  ];
}

/** The names that the stage's kernels can be given. */
const knobsOf = ({ launch }: StageRun): Map<string, Knob> =>
  new Map(launch?.dispatches.flatMap(({ kernel }) => knobsOfKernel(kernel)));

/** A name is a param if the case has one, and else a define or override of every stage that knows it. */
export function resolveAxes(
  over: Record<string, Setting[]>,
  { params, stages }: Blueprint,
  place: Place,
): Axis[] {
  const firstRuns = new Map(
    stages.toReversed().flatMap((stage) => (stage.launch ? [[stage.index, stage]] : [])),
  );
  const knobs = [...firstRuns.values()]
    .reverse()
    .map((stage) => ({ stage, known: knobsOf(stage) }));
  return Object.entries(over).map(([key, listed]) => {
    const values = [...new Set(listed)];
    if (values.length === 0) throw place.at(key).error({ expected: 'at least one value' });
    if (params.names().includes(key))
      return { key, name: key, values, current: params.value(key), targets: [] };
    const name = key.slice(key.lastIndexOf('.') + 1);
    const found = knobs.flatMap(({ stage: { spec, index }, known }) => {
      const knob = known.get(name);
      const isMeant = [name, `${spec.name}.${name}`].includes(key);
      return knob && isMeant ? [{ stage: spec.name, index, ...knob }] : [];
    });
    if (found.length > 0) return { key, name, values, current: found[0].current, targets: found };
    const names = knobs.flatMap(({ stage, known }) =>
      [...known.keys()].map((other) => (key === name ? other : `${stage.spec.name}.${other}`)),
    );
    throw place.at(key).error({
      problem: `"${key}" is no define, override or param`,
      remedy: suggestName(key, new Set([...names, ...params.names()])),
    });
  });
}

export function changeAt(axes: readonly Axis[], point: Point): Change['value'] {
  const params: Point = {};
  const stages: Record<string, Partial<Record<StageTarget['group'], Point>>> = {};
  for (const { key, name, targets } of axes) {
    if (targets.length === 0) params[name] = point[key];
    for (const { stage, group } of targets)
      ((stages[stage] ??= {})[group] ??= {})[name] = point[key];
  }
  return { params, stages };
}

export const spaceSize = (axes: readonly Axis[]): number =>
  axes.reduce((size, { values }) => size * values.length, 1);

const pointAt = (axes: readonly Axis[], index: number): Point =>
  Object.fromEntries(
    axes.map(({ key, values }, at) => [
      key,
      values[Math.floor(index / spaceSize(axes.slice(at + 1))) % values.length],
    ]),
  );

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Tries each point once, and at most `budget` of them. A space that does not fit is walked one axis
 * at a time from the best point so far; where no axis helps, the walk starts again somewhere else.
 */
export async function search(
  axes: readonly Axis[],
  budget: number,
  costOf: (point: Point) => Promise<number>,
): Promise<void> {
  const size = spaceSize(axes);
  const costs = new Map<string, number>();
  async function visit(point: Point): Promise<number> {
    const key = JSON.stringify(point);
    if (!costs.has(key) && costs.size < budget) costs.set(key, await costOf(point));
    return costs.get(key) ?? Infinity;
  }
  async function descend(start: Point): Promise<void> {
    let [best, least] = [start, await visit(start)];
    for (let before: Point | undefined; before !== best;) {
      before = best;
      for (const { key, values } of axes) {
        for (const point of values.map((value) => ({ ...best, [key]: value }))) {
          const cost = await visit(point);
          if (cost < least) [best, least] = [point, cost];
        }
      }
    }
  }

  if (size <= budget) {
    for (let index = 0; index < size; index++) await visit(pointAt(axes, index));
    return;
  }
  await descend(
    Object.fromEntries(
      axes.map(({ key, values, current }) => [
        key,
        values.find((value) => value === current) ?? values[0],
      ]),
    ),
  );
  for (let turn = 1; costs.size < budget; turn++)
    await descend(pointAt(axes, Math.floor(((turn * GOLDEN_RATIO) % 1) * size)));
}
