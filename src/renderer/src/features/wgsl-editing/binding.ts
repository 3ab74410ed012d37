import type { TensorStats } from '../../../../core/protocol/capture';
import { countText, indexText } from '../../../../core/protocol/number-text';
import { engine } from '../../bridge';
import { visible } from '../../format';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { kernelsByRelevance } from './inactive';

const short = (value: number): string => String(Number(value.toPrecision(5)));

function rangeText({ min, max, mean, nan, infinite }: TensorStats): string {
  const parts = [
    min !== null && max !== null && `${short(min)} to ${short(max)}`,
    mean !== null && `mean ${short(mean)}`,
    nan > 0 && `${countText(nan)} NaN`,
    infinite > 0 && `${countText(infinite)} Inf`,
  ];
  return parts.filter(Boolean).join(', ') || 'no values';
}

/** The tensor that the case binds to a variable of one of these files, as its stage leaves it. */
export async function describeBinding(
  files: string[],
  variable: string,
): Promise<string | undefined> {
  const run = useRunStore();
  const { step, selectedRow } = useTableStore();
  const kernel = kernelsByRelevance().find(
    ({ file, entryFile, bindings }) =>
      (files.includes(file) || files.includes(entryFile)) && Object.hasOwn(bindings, variable),
  );
  const { tensors = [], steps = 1, stepName = '' } = run.outline ?? {};
  const tensor = tensors.find(({ name }) => name === kernel?.bindings[variable]);
  if (!kernel || !tensor) return undefined;
  const type = `${visible(tensor.name)}: ${tensor.dtype}${indexText(tensor.shape)}`;
  // A text that has not run to its end may be endless, and a hover must not start it again.
  if (!run.current || run.current.result.verdict === 'error') return type;

  const asked = { stage: kernel.stage, tensor: tensor.name, step, arm: selectedRow?.arm };
  const stats = await engine
    .bindingStats({ ...run.request(), ...asked, lane: 'hover' })
    .catch(() => undefined);
  if (!stats) return type;
  const when = steps > 1 ? `${kernel.stage}, ${stepName} ${stats.step}` : kernel.stage;
  return `${type}\n${rangeText(stats)} (after ${visible(when)})`;
}
