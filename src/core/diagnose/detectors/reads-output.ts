import { listText } from '../regions/text';
import { STANDING, type Cause, type Detector, type StageFacts } from '../subject';
import { marked } from './unwritten';

async function culprit(stage: StageFacts): Promise<Partial<Cause> & { message: string }> {
  const { dispatches, buffers } = stage.launch;
  const poisoned = dispatches
    .flatMap(({ bindings, kernel }) => bindings.map((binding) => ({ ...binding, kernel })))
    .filter(({ reads, buffer }) => reads && buffers.get(buffer)?.source.kind === 'poison');
  const read = poisoned.find(({ buffer }) => buffer === stage.buffer) ?? poisoned.at(0);
  if (read) {
    const { firstRead } = await import('../source/reads');
    return {
      message: ` The kernel reads "${read.variable}" before anything has stored there. Store first, or give the tensor contents, such as "fill: 0".`,
      ...firstRead(read.kernel, read.variable),
    };
  }
  const unsound = (await stage.inputs()).filter(({ isUnsound }) => isUnsound);
  const names = listText(unsound.map(({ name }) => `"${name}"`));
  return { message: names && ` It comes in through ${names}, which is not fully written.` };
}

export const readsOutput: Detector = async ({ numbers, stage }) => {
  if (!numbers?.measurement.totals.sum.readsOutput) return undefined;
  const { place, text } = await marked(numbers, 'readsOutput');
  const { message, ...position } = stage ? await culprit(stage) : { message: '' };
  return {
    ...position,
    kind: 'reads-output',
    message: `What a buffer held before the run shows in ${text}.${message}`,
    standing: STANDING.observed,
    regions: place?.regions,
  };
};
