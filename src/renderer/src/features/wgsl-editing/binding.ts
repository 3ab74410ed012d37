import { indexText } from '../../../../core/protocol/number-text';
import { useRunStore } from '../../stores/run';
import { kernelsByRelevance } from './inactive';

/** The tensor that the case binds to a variable of one of these files. */
export async function describeBinding(
  files: string[],
  variable: string,
): Promise<string | undefined> {
  const kernel = kernelsByRelevance().find(
    ({ file, entryFile, bindings }) =>
      (files.includes(file) || files.includes(entryFile)) && Object.hasOwn(bindings, variable),
  );
  const tensor = useRunStore().outline?.tensors.find(
    ({ name }) => name === kernel?.bindings[variable],
  );
  return Promise.resolve(tensor && `${tensor.name}: ${tensor.dtype}${indexText(tensor.shape)}`);
}
