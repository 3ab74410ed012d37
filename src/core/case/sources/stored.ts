import { InputError } from '../../errors';
import { rawTensor } from '../../formats/raw';
import { suggestName } from '../../nearest-name';
import { describeType, elementCount, type Tensor } from '../../tensor/tensor';
import { hostValue, type Value } from '../graph';
import type { StoredBytes, StoredTensor } from '../host';
import type { SourceSite } from './context';
import { reshaped } from './transforms';

const storedValue = (name: string, { tensor, identity }: StoredTensor): Value =>
  hostValue({ ...tensor, name }, ['stored', identity], [], () => tensor);

export function capturedValue(name: string, capture: StoredBytes, tensor: Tensor): Value {
  const identity = JSON.stringify([capture.identity, tensor.byteOffset, tensor.bigEndian]);
  return storedValue(name, { tensor, identity });
}

function headerless(
  { source, identity }: StoredBytes,
  { fields, place, scope, target }: SourceSite,
): StoredTensor {
  if (!fields.dtype) {
    throw place.unavailable({
      problem: `${fields.from ?? ''} is in no known format`,
      remedy: 'For a headerless dump, write { from: FILE, dtype: f32, shape: [...] }.',
    });
  }
  const shape = fields.shape ? place.at('shape').integers(fields.shape, scope) : target?.shape;
  const offset = place.at('offset').integer(fields.offset ?? 0, scope);
  return {
    tensor: rawTensor(source, { dtype: fields.dtype, shape, offset }),
    identity: `${identity} ${offset}`,
  };
}

/** `dtype` and `shape` state what the contents are, and convert nothing. */
function asDeclared(value: Value, { fields, place, scope }: SourceSite): Value {
  if (fields.offset !== undefined)
    throw place.at('offset').error({ problem: 'only a headerless file or a view takes an offset' });
  if (fields.dtype && fields.dtype !== value.dtype) {
    throw place.at('dtype').error({
      expected: fields.dtype,
      found: `${value.dtype} in ${fields.from ?? ''}`,
      remedy: `To convert it, write cast: ${fields.dtype}.`,
    });
  }
  if (!fields.shape) return value;
  const shape = place.at('shape').integers(fields.shape, scope);
  const axes = (sizes: readonly number[]): number[] => sizes.filter((size) => size !== 1);
  const [wanted, stored] = [axes(shape), axes(value.shape)];
  const isFlat = wanted.length === 1 || stored.length === 1;
  if (
    isFlat ? elementCount(shape) === elementCount(value.shape) : wanted.join() === stored.join()
  ) {
    return reshaped(value, shape);
  }
  throw place.at('shape').error({
    expected: `[${shape.join(', ')}]`,
    found: `${describeType(value)} in ${fields.from ?? ''}`,
  });
}

/** Another tensor, a tensor of a capture, or a file, in that order. */
export function namedValue(site: SourceSite): Value {
  const { name, fields, place, loaded } = site;
  const { from = '' } = fields;
  const tensor = site.tensor(from);
  if (tensor) return asDeclared(tensor, site);

  const [captureName, ...rest] = from.split('#');
  const capture = loaded.captures.get(captureName);
  if (capture && rest.length > 0) {
    const wanted = rest.join('#');
    const found = capture.tensors.find((candidate) => candidate.name === wanted);
    if (!found) {
      const remedy = suggestName(
        wanted,
        capture.tensors.map((candidate) => candidate.name),
      );
      throw place.unavailable({
        problem: `the capture "${captureName}" has no tensor "${wanted}"`,
        remedy,
      });
    }
    return asDeclared(capturedValue(name, capture, found), site);
  }

  const file = loaded.files.get(from);
  if (file === undefined || file instanceof Error) {
    const isFileError = file instanceof InputError && /[./\\]/.test(from);
    throw isFileError
      ? place.unavailable({ problem: file.message })
      : place.unavailable({
          problem: `"${from}" is no tensor or file`,
          remedy: suggestName(from, loaded.tensorNames),
        });
  }
  return 'tensor' in file
    ? asDeclared(storedValue(name, file), site)
    : storedValue(name, headerless(file, site));
}
