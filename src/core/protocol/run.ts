import type { Finding, Result } from './result';
import type { Draws } from './sweep';

export type Setting = number | string | boolean;

/** Replaces one stage, or a run of stages, with another kernel. Unset keys stay as they are. */
export interface StageSwap {
  stage: string;
  /** The last stage of the run that a fused kernel replaces. */
  through?: string;
  /** The index of the pass to replace, in a stage that has several. Unset: all of them. */
  pass?: number;
  shader?: string;
  entry?: string;
  defines?: Record<string, Setting>;
  overrides?: Record<string, Setting>;
  bind?: Record<string, unknown>;
  workgroups?: (number | string)[];
}

/** What a run changes about its case. Paths are absolute. */
export interface Variant extends Draws {
  params?: Record<string, Setting>;
  /** Tensors and captures by name, each taken from another `file` or `file#name`. */
  tensors?: Record<string, string>;
  /** Applied to every kernel under test, and not to reference kernels. */
  defines?: Record<string, Setting>;
  overrides?: Record<string, Setting>;
  /** Replacement texts by path, likewise for kernels under test alone, such as mutants. */
  sources?: Record<string, string>;
  /** By path, another file to read wherever a kernel under test is, or includes, that one. */
  standIns?: Record<string, string>;
  /** By kernel, texts that it alone finds at these paths when it includes them. Null: no file. */
  ownIncludes?: Record<string, Record<string, string | null>>;
  swap?: StageSwap;
}

export interface AdapterSetting {
  /** Another machine, as `ssh` knows it. */
  host?: string;
  /** Part of an adapter's name, or `lavapipe`, `swiftshader` or `gpu`. Unset: the fastest. */
  name?: string;
  /** Turns off bounds clamping and workgroup zeroing. */
  native?: boolean;
  /** lavapipe alone: 4, 8 or 16. */
  subgroupSize?: number;
}

export interface RunRequest {
  /** The absolute path of a case file. */
  case: string;
  variant?: Variant;
  /** Unsaved texts by absolute path. They stand in for the files, which need not exist. */
  texts?: Record<string, string>;
  /** Makes a text that the run never reads an error, where the caller has picked each. */
  usesAllTexts?: boolean;
  adapter?: AdapterSetting;
  timeoutSeconds?: number;
  /** A newer request in the same lane supersedes this one. */
  lane?: string;
  /** Runs every stage again, even those that no edit has reached. */
  fresh?: boolean;
  /** Whether the case's TypeScript modules may run. */
  trusted?: boolean;
  sanitize?: boolean;
  /** Accepts params, files and draws that nothing reads, as one point of a sweep may not. */
  acceptsUnused?: boolean;
}

export interface KernelOutline {
  file: string;
  entry: string;
  /** The line of the entry point, in `entryFile`. */
  entryFile: string;
  entryLine: number;
  /** Inclusive line ranges that the preprocessor dropped, by file. */
  inactive: Record<string, [first: number, last: number][]>;
  /** WGSL variable names to tensor names. */
  bindings: Record<string, string>;
}

export interface StageOutline {
  name: string;
  /** The stage's line in the case file. */
  line: number;
  kernels: KernelOutline[];
}

/** As much of a case as could be read, so that the window can show a case that does not run. */
export interface CaseOutline {
  path: string;
  title: string;
  /** What one step is called, such as `token`. */
  stepName: string;
  steps: number;
  /** As the first arm has them. */
  params: Record<string, Setting>;
  /** The params that take several values, unless a request picks one. */
  each?: Record<string, Setting[]>;
  /** The request's params that only repeat what the case says. Unset where it cannot be read. */
  redundantParams?: string[];
  stages: StageOutline[];
  tensors: { name: string; dtype: string; shape: readonly number[]; file?: string }[];
  /** The case, its layouts, kernels, includes and modules. */
  textFiles: string[];
  /** Where an include or a module was sought in vain. A file there would change the run. */
  missingFiles: string[];
  dataFiles: string[];
}

export interface RunReport {
  /** Names the tensors behind the rows, which stay in the engine. */
  runId: string;
  result: Result;
  outline: CaseOutline;
  /** A newer request or Stop ended the run. The result is an error. */
  interrupted?: 'superseded' | 'stopped';
  /** The case has a module and the request was not `trusted`. The result is an error. */
  needsTrust?: boolean;
  elapsedMs: number;
}

export interface ShippedCase {
  path: string;
  family: string;
  title: string;
  about: string;
  /** The case that the window opens on first start. */
  featured: boolean;
}

export interface AdapterDetails {
  /** The value of `AdapterSetting.name` that selects it. */
  id: string;
  name: string;
  driver: string;
  software: boolean;
  subgroupSizes: [min: number, max: number] | null;
  features: string[];
  limits: Record<string, number>;
}

export interface RunApi {
  /** Never rejects: a case that cannot run gives an error result. */
  run(request: RunRequest): Promise<RunReport>;
  /** Ends the work of one lane, or of all, even in the middle of an endless shader. */
  stop(lane?: string): Promise<void>;
  /** Reads the case, its files' headers and its kernels, with no GPU and no module code. */
  checkFixtures(request: RunRequest): Promise<Result>;
  shippedCases(): Promise<ShippedCase[]>;
  /** Finds the shipped case whose layouts fit these files. */
  fitCaptures(paths: string[]): Promise<{ case: string; variant: Variant }>;
  /** Fastest first. Where there is none, the findings say what to install. */
  adapters(where?: {
    adapter: AdapterSetting;
  }): Promise<{ adapters: AdapterDetails[]; findings: Finding[] }>;
}
