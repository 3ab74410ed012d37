import type { Blueprint } from '../../../core/case/blueprint';
import { Refusal } from '../../../core/case/requirements';
import { InputError } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import { countText } from '../../../core/protocol/number-text';
import type { AdapterSetting } from '../../../core/protocol/run';
import {
  DEFAULT_SWEEP_POINTS,
  type PointSpec,
  type SweepRequest,
} from '../../../core/protocol/sweep';
import { readAxis, type Axis, type Position } from '../../../core/sweep/axis';
import { choosePositions, combinationsOf } from '../../../core/sweep/choose';
import { kernelSizes } from '../../../core/sweep/kernel-sizes';
import { listAdapters } from '../gpu/discovery';
import { launchesOf, type Session } from '../run/session';

const MAX_POINTS = 100_000;
const LAVAPIPE_WIDTHS = [4, 8, 16];

export type Conditions = Omit<PointSpec, 'params'>;

export interface SweepPlan {
  axes: Axis[];
  sizes: number[];
  positions: Position[];
  /** Every position runs under each. The plainest comes first. */
  conditions: Conditions[];
  /** The case at its own params, unless it refuses those. */
  base?: Blueprint;
}

async function adaptersOf({ everyAdapter }: SweepRequest): Promise<(AdapterSetting | undefined)[]> {
  const settings = (everyAdapter ? await listAdapters() : []).flatMap(({ id: name }) =>
    name === 'lavapipe'
      ? LAVAPIPE_WIDTHS.map((subgroupSize) => ({ name, subgroupSize }))
      : { name },
  );
  return settings.length > 0 ? settings : [undefined];
}

export async function planSweep(session: Session, request: SweepRequest): Promise<SweepPlan> {
  const { seeds = 1, points = DEFAULT_SWEEP_POINTS, everyAdapter } = request;
  const inputs = [undefined, ...new Set(request.inputs)];
  const axes = Object.entries(request.over).map(([name, text]) => readAxis(name, text));
  if (axes.length === 0 && seeds === 1 && inputs.length === 1 && !everyAdapter) {
    throw new InputError({
      problem: 'There is nothing to sweep',
      remedy: 'Give a range such as N=1..300, seeds, hard inputs or every adapter.',
    });
  }
  const base = await session.blueprint().catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
  const known = base?.params.names();
  const stray = known && axes.find(({ name }) => !known.includes(name))?.name;
  if (known && stray !== undefined) {
    const problem = `the case has no param "${stray}"`;
    throw new InputError({ file: request.case, problem, remedy: suggestName(stray, known) });
  }

  const adapters = await adaptersOf(request);
  const total = Math.min(points, combinationsOf(axes)) * seeds * inputs.length * adapters.length;
  if (total > MAX_POINTS) {
    const expected = `at most ${countText(MAX_POINTS)} points`;
    throw new InputError({ place: 'The sweep', expected, found: countText(total) });
  }
  const conditions = adapters.flatMap((adapter) =>
    inputs.flatMap((kind) =>
      Array.from({ length: seeds }, (_, seed) => ({
        seed: seeds > 1 ? seed : undefined,
        inputs: kind,
        adapter,
      })),
    ),
  );
  const launches = base ? launchesOf(base) : [];
  const kernels = launches.flatMap(({ dispatches }) => dispatches.map(({ kernel }) => kernel));
  const sizes = kernelSizes([
    ...new Map(kernels.map((it) => [it.textKey + it.entry, it])).values(),
  ]);
  return { axes, sizes, positions: choosePositions(axes, sizes, points), conditions, base };
}
