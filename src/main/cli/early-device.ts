import type { AdapterSetting } from '../../core/protocol/run';
import type { EngineContext } from '../engine/context';
import type { CaseFlags } from './case-flags';

export const adapterOf = ({ adapter, subgroupSize }: CaseFlags): AdapterSetting => ({
  name: adapter,
  subgroupSize,
});

/** A device takes as long to start as the code that reads a case takes to load, so both go at once. */
export async function startDeviceEarly(context: EngineContext, flags: CaseFlags): Promise<void> {
  if (flags.remote !== undefined) return;
  const { Runners } = await import('../engine/gpu/runners');
  context.service(Runners).warmUp(adapterOf(flags));
}
