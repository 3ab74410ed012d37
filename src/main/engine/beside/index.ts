import type { BesideApi } from '../../../core/protocol/beside';
import type { EngineContext } from '../context';
import { committedKernel } from './committed';
import { compareSides } from './compare-sides';
import { takeOver } from './take-over';

export const besideApi = (context: EngineContext): BesideApi => ({
  compareSides: (request, side) => compareSides(context, request, side),
  takeOver: (request, side) => takeOver(context, request, side),
  committedKernel,
});
