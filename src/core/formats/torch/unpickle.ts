import { BufferReader, Parser } from 'pickleparser';
import { InputError, KernelscopeError } from '../../errors';
import { checkLimit } from '../checks';
import {
  Label,
  NumpyArrayRecord,
  NumpyDtypeRecord,
  OpaqueRecord,
  StorageRecord,
  TensorRecord,
} from './records';

/** A tensor takes about 35. */
export const MAX_OPCODES = 2_000_000;
/** Opcodes that copy a shared object can make a short pickle slow. */
const MAX_PARSE_MS = 5000;
const LONG1 = 0x8a;
const LONG4 = 0x8b;
const TOO_LARGE = new Uint8Array(6).fill(255);

type Builder = (...values: unknown[]) => unknown;

const first: Builder = (value) => value;
const nothing: Builder = () => null;
const dictionary: Builder = (items) => {
  // An OrderedDict from Python 2 comes with its items as pairs.
  const pairs = Array.isArray(items) && items.every(Array.isArray) ? items : [];
  return new Map(pairs as [unknown, unknown][]);
};
const tensor: Builder = (storage, offset, shape, strides, _grad, _hooks, flags) =>
  new TensorRecord(storage, offset, shape, strides, flags);

/** Every name that a pickle may use, with what stands in for it. None of them acts on anything. */
const BUILDERS = new Map<string, Builder>(
  Object.entries<Builder>({
    'collections.OrderedDict': dictionary,
    'collections.defaultdict': dictionary,
    'collections.Counter': nothing,
    'builtins.set': nothing,
    'builtins.complex': nothing,
    'builtins.bytearray': nothing,
    'builtins.bytes': () => '',
    // Bytes travel as Latin-1 text. They stay so until an array needs them.
    '_codecs.encode': first,
    'torch.Size': first,
    'torch.device': nothing,
    'torch.serialization._get_layout': nothing,
    'torch.torch_version.TorchVersion': nothing,
    'torch._utils._rebuild_tensor': tensor,
    'torch._utils._rebuild_tensor_v2': tensor,
    'torch._utils._rebuild_tensor_v3': (
      storage,
      offset,
      shape,
      strides,
      _grad,
      _hooks,
      dtype,
      flags,
    ) => new TensorRecord(storage, offset, shape, strides, flags, dtype),
    'torch._utils._rebuild_parameter': first,
    'torch._utils._rebuild_parameter_with_state': first,
    'torch._tensor._rebuild_from_type_v2': (build, _type, values) =>
      (build as Builder)(...(values as unknown[])),
    'torch._utils._rebuild_qtensor': (_storage, _offset, shape) =>
      new OpaqueRecord('quantized', shape),
    'torch._utils._rebuild_sparse_tensor': (_layout, parts) =>
      new OpaqueRecord('sparse', (parts as unknown[]).find(Array.isArray)),
    'torch._utils._rebuild_meta_tensor_no_storage': (_dtype, shape) =>
      new OpaqueRecord('meta', shape),
    'torch._utils._rebuild_nested_tensor': () => new OpaqueRecord('nested'),
    'numpy.dtype': (code) => new NumpyDtypeRecord(code),
    'numpy.core.multiarray._reconstruct': () => new NumpyArrayRecord(),
    'numpy.core.numeric._frombuffer': (data, type, shape, order) =>
      Object.assign(new NumpyArrayRecord(), { state: [1, shape, type, order === 'F', data] }),
    'numpy.core.multiarray.scalar': nothing,
  }),
);

const LABELS =
  /^(torch\.(storage\.)?\w+Storage|torch\.(b?float|u?int|q[u]?int|complex|bool|bits|per_)\w*|torch\.Tensor|torch\.nn\.parameter\.Parameter|numpy\.ndarray|builtins\.(list|dict|int|float))$/;

function resolveName(file: string, module: unknown, name: unknown): unknown {
  if (typeof module !== 'string' || typeof name !== 'string') throw new Error('a name is no text');
  const known = `${module}.${name}`
    .replace(/^__builtin__\./, 'builtins.')
    .replace(/^numpy\._core\./, 'numpy.core.');
  if (LABELS.test(known)) return new Label(name);
  const build = module === 'torch.return_types' ? first : BUILDERS.get(known);
  // A copy, since a pickle can set properties on what it is given.
  if (build) return (...values: unknown[]) => build(...values);
  throw new InputError({
    file,
    problem: `the pickle names ${`${module}.${name}`.slice(0, 200)}, and code in a pickle is never run`,
    remedy: 'Save plain tensors in dicts and lists, such as model.state_dict().',
  });
}

/** Bounds the work of the parser, which trusts its input. */
export class PickleReader extends BufferReader {
  #opcode = 0;
  #opcodes = 0;
  readonly #deadline = performance.now() + MAX_PARSE_MS;

  constructor(
    readonly file: string,
    readonly content: Uint8Array,
  ) {
    super(content);
  }

  override hasNext(): boolean {
    checkLimit({ name: this.file }, 'pickle opcodes', ++this.#opcodes, MAX_OPCODES);
    if (performance.now() > this.#deadline) throw new Error('it takes too long to read');
    this.#opcode = this.content[this.position];
    return super.hasNext();
  }

  override skip(length: number): void {
    if (length < 0) throw new Error('a length is negative');
    super.skip(length);
  }

  /** The parser's own prints a warning past 2⁵³. Such a length is refused when it is used. */
  override uint64(): number {
    return this.uint32() + 2 ** 32 * this.uint32();
  }

  /** The parser stops at a very long integer, such as a seed. No size of a tensor is that long. */
  override bytes(length: number): Uint8Array {
    const bytes = super.bytes(length) as Uint8Array;
    const isInteger = this.#opcode === LONG1 || this.#opcode === LONG4;
    return isInteger && length > TOO_LARGE.length ? TOO_LARGE : bytes;
  }
}

/** Reads the next pickle as data. `storages` gains each storage that it refers to. */
export function unpickle(reader: PickleReader, storages: StorageRecord[] = []): unknown {
  const parser = new Parser({
    unpicklingTypeOfDictionary: 'Map',
    nameResolver: { resolve: (module, name) => resolveName(reader.file, module, name) as Builder },
    persistentResolver: {
      resolve(id: unknown) {
        const [kind, type, key, , , view] = id as unknown[];
        if (kind !== 'storage' || view)
          throw new Error('it refers to something other than a storage');
        storages.push(new StorageRecord(type, key));
        return storages.at(-1);
      },
    },
  });
  try {
    return parser.read(reader);
  } catch (error) {
    if (error instanceof KernelscopeError) throw error;
    const isOpaque = error instanceof TypeError || error instanceof RangeError;
    const cause = isOpaque ? '' : ` (${(error as Error).message.slice(0, 200)})`;
    throw new InputError({
      file: reader.file,
      problem: `the pickle is truncated or damaged at byte ${reader.position}${cause}`,
    });
  }
}
