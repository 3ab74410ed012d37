import { availableParallelism } from 'node:os';
import type { AdapterSetting } from '../../core/protocol/run';
import { EngineContext } from '../engine/context';
import { Runners } from '../engine/gpu/runners';
import { shareOut } from '../engine/share-out';

const MAX_ENGINES = 4;
/** Fewer cases than this do not repay the start of a further engine. */
const CASES_PER_ENGINE = 3;

/**
 * A software adapter spends most of a small case compiling, on one core, so several engines take
 * the cases in turn. A GPU gets one at a time, since two large cases might not fit in its memory.
 */
export async function spreadCases<Item, Outcome>(
  context: EngineContext,
  adapter: AdapterSetting,
  items: readonly Item[],
  job: (item: Item, context: EngineContext) => Promise<Outcome>,
): Promise<Outcome[]> {
  const wanted = Math.min(availableParallelism(), MAX_ENGINES, items.length / CASES_PER_ENGINE);
  const details =
    wanted >= 2 &&
    (await context
      .service(Runners)
      .adapter(adapter)
      .catch(() => undefined));
  const count = details && details.software ? Math.floor(wanted) : 1;
  const further = Array.from({ length: count - 1 }, () => new EngineContext(context.events));
  try {
    return await shareOut(items, [context, ...further], job);
  } finally {
    await Promise.all(further.map((own) => own.close()));
  }
}
