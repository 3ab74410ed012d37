import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../core/errors';
import type { RunRequest, Variant } from '../../core/protocol/run';
import { absoluteReference } from '../engine/absolute-reference';
import { caseFilesIn } from '../engine/case-files';
import type { EngineContext } from '../engine/context';
import { onFile } from '../engine/file-source';
import { runApi } from '../engine/run';
import type { CaseFlags } from './case-flags';
import { adapterOf } from './early-device';
import { engineFor } from './remote-flag';

export const isFolder = (path: string): boolean =>
  onFile(path, () => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;

export function caseRequest(path: string, flags: CaseFlags, found: Variant = {}): RunRequest {
  const tensors = Object.entries(flags.tensor ?? {}).map(
    ([name, file]) => [name, absoluteReference(file)] as const,
  );
  return {
    case: resolve(path),
    variant: {
      seed: flags.seed,
      inputs: flags.inputs,
      params: flags.set,
      tensors: { ...found.tensors, ...Object.fromEntries(tensors) },
    },
    adapter: adapterOf(flags),
    timeoutSeconds: flags.timeout,
    trusted: true,
  };
}

function casesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const cases = caseFilesIn(path);
  if (cases.length > 0) return cases;
  throw new InputError({ file: path, problem: 'the folder holds no *.case.yaml file' });
}

/** Operands are cases and folders of cases, or else the captures of one shipped case. */
export async function caseRequests(
  context: EngineContext,
  operands: string[],
  flags: CaseFlags,
): Promise<{ path: string; request: RunRequest }[]> {
  const captures = operands.filter((path) => !/\.ya?ml$/i.test(path) && !isFolder(path));
  if (captures.length === 0) {
    const paths = [
      ...new Set(operands.flatMap((path) => (/\.ya?ml$/i.test(path) ? [path] : casesAt(path)))),
    ];
    return paths.map((path) => ({ path, request: caseRequest(path, flags) }));
  }
  if (captures.length < operands.length) {
    throw new InputError({
      file: captures[0],
      problem: existsSync(captures[0]) ? 'it is no case' : 'no such file or folder',
      remedy: 'To give a case other files, use --tensor NAME=FILE.',
    });
  }
  const kernel = captures.find((path) => /\.wgsl$/i.test(path));
  if (kernel !== undefined) {
    const remedy = 'Name its *.case.yaml, or write one with "kernelscope init".';
    throw new InputError({ file: kernel, problem: 'it is a kernel, and no case', remedy });
  }
  const missing = captures.find((path) => flags.remote === undefined && !existsSync(path));
  if (missing !== undefined)
    throw new InputError({ file: missing, problem: 'no such file or folder' });
  const engine = await engineFor(context, flags, runApi);
  const fitted = await engine.fitCaptures(captures.map((path) => resolve(path)));
  return [{ path: fitted.case, request: caseRequest(fitted.case, flags, fitted.variant) }];
}
