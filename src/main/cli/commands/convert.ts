import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import { npyCode } from '../../../core/formats/npy';
import { castView } from '../../../core/tensor/cast';
import { describeType, elementCount } from '../../../core/tensor/tensor';
import { Files, splitReference } from '../../engine/files';
import { watching } from '../../engine/watching';
import { writeNpy } from '../../engine/write-npy';
import { EXIT_CODES, type CommandAction } from '../command';
import { displayPath } from '../findings-text';
import { dtypeFlag, openOptions, type RawFlags } from '../raw-flags';

const convert: CommandAction<RawFlags & { dtype?: string }> = async (
  context,
  [reference, out],
  flags,
) => {
  const file = resolve(out);
  // This also keeps swapped operands from destroying a capture of another format.
  if (!/\.npy$/i.test(file)) throw new InputError({ file, problem: 'the output must end in .npy' });
  const files = context.service(Files);
  const options = openOptions(flags, splitReference(reference).path);
  const { tensor: stored } = await files.tensor(reference, options);
  if (existsSync(file)) {
    const { realPath } = await files.source(file);
    const origin = stored.source.region?.path ?? resolve(splitReference(reference).path);
    if (realPath === origin) throw new InputError({ file, problem: 'it is also the source' });
  }
  const isNative = stored.dtype !== 'bf16' && npyCode(stored.dtype) !== undefined;
  const fallback = isNative ? stored.dtype : 'f32';
  const dtype = flags.dtype === undefined ? fallback : dtypeFlag('--dtype', flags.dtype);
  const tensor = castView(stored, dtype);

  const job = { lane: 'convert', label: `Writing ${out}`, total: elementCount(tensor.shape) };
  // Stopping in good order removes the unfinished file.
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => context.lanes.stop());
  await context.lanes.run(job.lane, (signal) =>
    writeNpy(file, tensor, watching(context, job, signal)),
  );
  return {
    exitCode: EXIT_CODES.pass,
    json: { version: 1, file, dtype, shape: tensor.shape },
    text: () => `Wrote ${describeType(tensor)} to ${displayPath(file)}`,
  };
};

export default convert;
