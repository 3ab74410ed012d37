import { InputError } from '../errors';
import { suggestName } from '../nearest-name';
import type { Variant } from '../protocol/run';
import type { Draws } from '../protocol/sweep';
import type { Tensor } from '../tensor/tensor';
import { readDocument } from './document';
import type { CaseHost, StoredBytes, StoredTensor } from './host';
import { applyLayout, readLayout, type Header, type Layout } from './layout';
import type { Place } from './place';
import { caseSchema, type CaseSpec } from './schema';
import type { SourceSpec } from './schema/tensor';
import { asFields, takenFrom } from './sources';
import { splitModule } from './sources/module';

export interface CaseDocument {
  spec: CaseSpec;
  root: Place;
}

export interface LoadedCapture extends StoredBytes {
  layout: Layout;
  header: Header;
  tensors: Tensor[];
}

/** A case with the headers of all its files read, so that the rest needs no waiting. */
export interface Loaded extends CaseDocument {
  host: CaseHost;
  draws: Draws;
  /** Whether a request gives it other files or draws. */
  hasOtherInputs?: boolean;
  /** Resolves a path that the case gives. */
  path(relative: string): string;
  tensorNames: readonly string[];
  captures: ReadonlyMap<string, LoadedCapture>;
  /** By reference as the case spells it. An error waits until the file turns out to be needed. */
  files: ReadonlyMap<string, StoredTensor | StoredBytes | Error>;
  modules: ReadonlyMap<string, string | Error>;
}

export function readCase(path: string, host: Pick<CaseHost, 'readText'>): CaseDocument {
  const text = host.readText(path);
  if (text === undefined) throw new InputError({ file: path, problem: 'no such file' });
  return readDocument(path, text, caseSchema);
}

export function captureLayouts(
  { spec, root }: CaseDocument,
  host: Pick<CaseHost, 'readText' | 'resolve'>,
): Map<string, Layout> {
  return new Map(
    Object.entries(spec.captures ?? {}).map(([name, { layout }]) => {
      const path = host.resolve(root.file, '..', layout);
      const text = host.readText(path);
      if (text === undefined)
        throw root.at('captures', name, 'layout').error({ problem: `there is no file ${layout}` });
      return [name, readLayout(path, text)];
    }),
  );
}

function withFiles({ spec, root }: CaseDocument, files: Record<string, string>): CaseSpec {
  const [tensors, captures] = [{ ...spec.tensors }, { ...spec.captures }];
  for (const [name, file] of Object.entries(files)) {
    if (Object.hasOwn(captures, name)) captures[name] = { ...captures[name], file };
    else if (Object.hasOwn(tensors, name)) tensors[name] = takenFrom(file, asFields(tensors[name]));
    else {
      const remedy = suggestName(name, [...Object.keys(tensors), ...Object.keys(captures)]);
      throw root.error({ problem: `the case has no tensor or capture "${name}"`, remedy });
    }
  }
  const arms = Object.entries(spec.arms ?? {}).map(([label, arm]) => {
    const own = Object.entries(arm.tensors ?? {}).map(([name, tensor]) => {
      const isReplaced = Object.hasOwn(files, name) && !Object.hasOwn(captures, name);
      return [name, isReplaced ? takenFrom(files[name], asFields(tensor)) : tensor] as const;
    });
    return [label, arm.tensors ? { ...arm, tensors: Object.fromEntries(own) } : arm] as const;
  });
  return { ...spec, tensors, captures, ...(spec.arms && { arms: Object.fromEntries(arms) }) };
}

export function sourcesIn(spec: CaseSpec): SourceSpec[] {
  const changes = [spec.arms, spec.rivals, spec.refusals].flatMap((group) =>
    Object.values<Pick<CaseSpec, 'tensors'>>(group ?? {}),
  );
  const expectations = spec.stages.flatMap(({ expect }) => Object.values(expect ?? {}));
  const sources = [
    ...[spec, ...changes].flatMap(({ tensors }) => Object.values(tensors ?? {})),
    ...spec.stages.flatMap(({ set }) => Object.values(set ?? {})),
    ...expectations.flatMap(({ ref, oneOf, differs, relativeTo, holds }) => [
      ...[ref, differs, relativeTo, ...Object.values(oneOf ?? {})],
      typeof holds === 'string' ? undefined : holds,
    ]),
  ].filter((source) => source !== undefined);
  return sources.flatMap((source) => [source, ...(asFields(source).concat ?? [])]);
}

const asError = (error: unknown): Error =>
  error instanceof Error ? error : new Error(String(error));

export async function loadCase(
  document: CaseDocument,
  { tensors: replacedFiles = {}, seed, inputs }: Variant,
  host: CaseHost,
): Promise<Loaded> {
  const spec = withFiles(document, replacedFiles);
  const path = (relative: string): string => host.resolve(document.root.file, '..', relative);
  const captures = new Map<string, LoadedCapture>();
  for (const [name, layout] of captureLayouts(document, host)) {
    const stored = await host.openBytes(path(spec.captures?.[name].file ?? ''));
    captures.set(name, { ...stored, layout, ...(await applyLayout(layout, stored.source)) });
  }

  const tensorNames = Object.keys(spec.tensors ?? {});
  const files = new Map<string, StoredTensor | StoredBytes | Error>();
  const modules = new Map<string, string | Error>();
  for (const { from, module } of sourcesIn(spec).map(asFields)) {
    if (from !== undefined && !files.has(from) && !captures.has(from.split('#')[0])) {
      // What follows a '#' is a name and no path, so it must not be normalised.
      const [file, ...name] = from.split('#');
      files.set(from, await host.openTensor([path(file), ...name].join('#')).catch(asError));
    }
    const file = module === undefined ? undefined : splitModule(module).file;
    if (file !== undefined && !modules.has(file))
      modules.set(file, await host.loadModule(path(file)).catch(asError));
  }
  const draws = { seed, inputs };
  const hasOtherInputs = Object.keys(replacedFiles).length > 0 || Boolean(seed) || Boolean(inputs);
  return {
    spec,
    root: document.root,
    host,
    draws,
    hasOtherInputs,
    path,
    tensorNames,
    captures,
    files,
    modules,
  };
}
