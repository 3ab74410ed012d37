import { resolve } from 'node:path';
import type { BenchResult, TimingSettings } from '../../core/protocol/bench';
import type { DiffRequest, DiffResult } from '../../core/protocol/diff';
import type { Limits } from '../../core/protocol/limits';
import type { Result } from '../../core/protocol/result';
import type { RunRequest, Setting } from '../../core/protocol/run';
import { resultText } from '../cli/result-text';
import { absoluteReference } from '../engine/absolute-reference';
import { diffApi } from '../engine/diff';
import { withEngine } from './engine';
import { refuseBadLimits, refuseUnknownKeys } from './options';
import { resolveTensor, type TensorInput } from './tensors';

export type { ModuleFunction, ModuleResult, ModuleTensor } from '../../core/case/module-tensors';
export type { Dtype } from '../../core/dtypes';
export type { Figure, Finding, Row } from '../../core/protocol/result';
export { close } from './engine';
export { openTensor, type ArrayTensor, type FileTensor } from './tensors';
export type { BenchResult, DiffResult, Limits, Result, TensorInput };

export interface RunOptions {
  /** Params, as with `--set`. */
  set?: Record<string, Setting>;
  /** Files by tensor or capture name, as with `--tensor`. */
  tensors?: Record<string, string>;
  /** Texts by path, which stand in for those files. One that the case never reads is an error. */
  texts?: Record<string, string>;
  adapter?: string;
  timeoutSeconds?: number;
  sanitize?: boolean;
}

export interface BenchOptions extends Omit<RunOptions, 'sanitize'>, TimingSettings {
  native?: boolean;
  /** Measures the adapter's ceilings too. */
  ceilings?: boolean;
}

const DIFF_OPTIONS = ['limits', 'map', 'only', 'ignore', 'topK', 'causes', 'raw', 'layout'];

const mapEntries = (
  record: Record<string, string> = {},
  map: (key: string, value: string) => [string, string],
): Record<string, string> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => map(key, value)));

/** Options that are not a run's own must be among `known`. */
function requestOf(path: string, options: RunOptions, known: string[]): RunRequest {
  const { set, tensors, texts, adapter, ...rest } = options;
  refuseUnknownKeys(rest, ['timeoutSeconds', ...known]);
  return {
    ...rest,
    case: resolve(path),
    variant: {
      params: set,
      tensors: mapEntries(tensors, (name, file) => [name, absoluteReference(file)]),
    },
    texts: mapEntries(texts, (file, text) => [resolve(file), text]),
    usesAllTexts: true,
    adapter: { name: adapter },
    trusted: true,
  };
}

/** Runs a case, with its modules. One that cannot run gives the verdict `error`. */
export function runCase(path: string, options: RunOptions = {}): Promise<Result> {
  return withEngine(async (context) => {
    const request = requestOf(path, options, ['sanitize']);
    const { runCase: run } = await import('../engine/run/run-case');
    return (await run(context, request)).result;
  });
}

/** Checks a case and times its stages, as `kernelscope bench` does. */
export function benchCase(path: string, options: BenchOptions = {}): Promise<BenchResult> {
  const { native, ...rest } = options;
  return withEngine(async (context) => {
    const request = requestOf(path, rest, ['cache', 'spread', 'seconds', 'step', 'ceilings']);
    const { benchCase: bench } = await import('../engine/bench/bench-case');
    return bench(context, { ...request, adapter: { ...request.adapter, native } });
  });
}

/** Compares two tensors, by the rules of `kernelscope diff`. */
export function compare(got: TensorInput, ref: TensorInput, limits: Limits = {}): Promise<Result> {
  return withEngine(async (context) => {
    await refuseBadLimits(limits);
    const api = diffApi(context, async () => {
      const [actual, wanted] = await Promise.all(
        [got, ref].map((side) => resolveTensor(context, side)),
      );
      const sameSource = actual.identity === wanted.identity;
      const pair = { got: actual.tensor, ref: wanted.tensor, limits, sameSource };
      return {
        rows: [{ names: { tensor: pair.ref.name }, pair }],
        findings: [],
        order: 'natural',
        shards: [],
      };
    });
    return (await api.diff({ got: '', ref: '', limits })).result;
  });
}

/** Compares every tensor of two files or folders, as `kernelscope diff` does. */
export function diff(
  got: string,
  ref: string,
  options: Omit<DiffRequest, 'got' | 'ref' | 'lane'> = {},
): Promise<DiffResult> {
  const request = { ...options, got: absoluteReference(got), ref: absoluteReference(ref) };
  return withEngine(async (context) => {
    refuseUnknownKeys(options, DIFF_OPTIONS);
    await refuseBadLimits(options.limits);
    return (await diffApi(context).diff(request)).result;
  });
}

/** Throws the report of the command line, unless the verdict is `pass`. */
export function assertPass(result: Result): void {
  if (result.verdict !== 'pass') throw new Error(resultText(result));
}
