import { basename, dirname, join } from 'node:path';
import { applyLayout, type Layout } from '../../../core/case/layout';
import { captureLayouts, readCase } from '../../../core/case/load';
import { fileName, InputError } from '../../../core/errors';
import type { ShippedCase, Variant } from '../../../core/protocol/run';
import { caseFilesIn } from '../case-files';
import type { EngineContext } from '../context';
import { Files } from '../files';
import { PACKAGE_ROOT } from '../installation';
import { TextSnapshot } from '../text-snapshot';
import { caseTitle } from './outline';

const shippedPaths = (): string[] => caseFilesIn(join(PACKAGE_ROOT, 'fixtures'));

export function shippedCases(): ShippedCase[] {
  const texts = new TextSnapshot();
  return shippedPaths().map((path) => {
    const { title, about = '', featured = false } = readCase(path, texts).spec;
    return {
      path,
      family: basename(dirname(path)),
      title: caseTitle(path, title),
      about,
      featured,
    };
  });
}

interface Wanted {
  name: string;
  /** The name of the file that the case ships with. */
  file: string;
  layout: Layout;
}

/** Gives each capture a file that fits it. Else it gives the error of a file that is named like its capture. */
async function assign(
  context: EngineContext,
  wanted: Wanted[],
  paths: string[],
): Promise<Record<string, string> | Error | undefined> {
  const files: Record<string, string> = {};
  const misfits: { capture: Wanted; path: string; error: Error }[] = [];
  for (const capture of wanted) {
    for (const path of paths.filter((other) => !Object.values(files).includes(other))) {
      const source = await context.service(Files).source(path);
      const error = await applyLayout(capture.layout, source).then(
        () => undefined,
        (cause: unknown) => cause as Error,
      );
      if (error) misfits.push({ capture, path, error });
      else files[capture.name] ??= path;
    }
  }
  const unfilled = wanted.filter(({ name }) => !(name in files));
  if (unfilled.length === 0) return files;
  const open = misfits.filter(
    ({ capture, path }) => unfilled.includes(capture) && !Object.values(files).includes(path),
  );
  const isClear = unfilled.length === 1 && wanted.length > 1;
  return open.find(({ capture, path }) => isClear || capture.file === fileName(path))?.error;
}

/** The shipped case whose layouts fit these files. The featured case is tried first. */
export async function fitCaptures(
  context: EngineContext,
  paths: string[],
): Promise<{ case: string; variant: Variant }> {
  const texts = new TextSnapshot();
  const documents = shippedPaths()
    .filter((path) => texts.readText(path)?.includes('captures:'))
    .map((path) => readCase(path, texts))
    .sort((a, b) => Number(b.spec.featured ?? false) - Number(a.spec.featured ?? false));
  let nearMiss: Error | undefined;
  const known = new Set<string>();
  for (const document of documents) {
    const wanted = [...captureLayouts(document, texts)].map(([name, layout]) => ({
      name,
      layout,
      file: fileName(document.spec.captures?.[name].file ?? ''),
    }));
    known.add(wanted.map(({ file }) => file).join(' with '));
    if (wanted.length !== paths.length) continue;
    const outcome = await assign(context, wanted, paths);
    if (outcome instanceof Error) nearMiss ??= outcome;
    else if (outcome) return { case: document.root.file, variant: { tensors: outcome } };
  }
  throw (
    nearMiss ??
    new InputError({
      file: paths[0],
      problem: `no shipped case has layouts that fit ${paths.map(fileName).join(' and ')}`,
      remedy: `Shipped cases take ${[...known].join('; ')}. For other dumps, write a case with "kernelscope init".`,
    })
  );
}
