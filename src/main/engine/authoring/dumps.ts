import { dirname, parse, relative, sep } from 'node:path';
import type { Loaded } from '../../../core/case/load';
import { UnknownFormatError } from '../../../core/formats';
import { pickTensor } from '../../../core/formats/capture';
import type { Dump } from '../../../core/init/dumps';
import { readValues } from '../../../core/tensor/read';
import { byteLength, elementCount, type Tensor } from '../../../core/tensor/tensor';
import type { EngineContext } from '../context';
import { Files, splitReference } from '../files';

/** A path as a case names it. A bare word would be taken for a tensor. */
export function pathFromCase(casePath: string, path: string): string {
  const near = relative(dirname(casePath), path).replaceAll(sep, '/') || '.';
  return /[./]/.test(near) ? near : `./${near}`;
}

async function dumpOf(reference: string, tensor: Tensor): Promise<Dump> {
  const { name, dtype, shape } = tensor;
  const scalar = elementCount(shape) === 1 ? (await readValues(tensor))[0] : undefined;
  return { reference, name, type: { dtype, shape }, bytes: byteLength(tensor), scalar };
}

const rawDump = (reference: string, bytes: number): Dump => ({
  reference,
  name: parse(reference).name,
  bytes,
});

async function dumpsIn(context: EngineContext, casePath: string, given: string): Promise<Dump[]> {
  const files = context.service(Files);
  const { path, name } = splitReference(given);
  const file = pathFromCase(casePath, path);
  try {
    const capture = await files.open(path);
    const isOne = name !== undefined || capture.tensors.length === 0;
    const tensors = isOne ? [pickTensor(capture, name)] : capture.tensors;
    return await Promise.all(
      tensors.map((tensor) => dumpOf(capture.unnamed ? file : `${file}#${tensor.name}`, tensor)),
    );
  } catch (error) {
    if (!(error instanceof UnknownFormatError) || name !== undefined) throw error;
    return [rawDump(file, (await files.source(path)).size)];
  }
}

/** The tensors of these files, in order, then those that the case names. */
export async function dumpsAtHand(
  context: EngineContext,
  loaded: Loaded,
  paths: string[],
): Promise<Dump[]> {
  const dumps: Dump[] = [];
  for (const path of paths) dumps.push(...(await dumpsIn(context, loaded.root.file, path)));
  for (const [reference, stored] of loaded.files) {
    if (stored instanceof Error) continue;
    dumps.push(
      'tensor' in stored
        ? await dumpOf(reference, stored.tensor)
        : rawDump(reference, stored.source.size),
    );
  }
  return [...new Map(dumps.map((dump) => [dump.reference, dump])).values()];
}
