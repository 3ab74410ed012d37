import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { readCase, sourcesIn } from '../../../core/case/load';
import { asFields } from '../../../core/case/sources';
import { splitModule } from '../../../core/case/sources/module';
import { KernelscopeError } from '../../../core/errors';
import { splitReference, type Files } from '../files';
import { includeCandidates, includeFoldersOf } from '../includes';
import { TextSnapshot } from '../text-snapshot';
import { valuesUnder } from './plain-data';

const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;
const MODULE_ENDINGS = ['', '.ts', '.js', '.mts', '.mjs', '/index.ts', '/index.js'];

const isText = (value: unknown): value is string => typeof value === 'string';

/**
 * The files that a request may read, found on this side and whatever `#if` says. The other machine
 * is never asked, so it cannot draw out a file that the user's case does not name.
 */
export class Dependencies {
  /** A missing text must be missing there too. Missing data may lie there, at the same path. */
  readonly paths = new Map<string, 'text' | 'data'>();
  readonly folders = new Set<string>();
  readonly #texts: TextSnapshot;
  readonly #includeFolders: string[] = [];
  readonly #scanned = new Set<string>();

  constructor(
    readonly files: Files,
    readonly unsaved: Record<string, string>,
  ) {
    this.#texts = new TextSnapshot(unsaved);
  }

  /** Paths that a request names. Those that are not on this machine are the other's own. */
  async addNamed(references: readonly string[]): Promise<void> {
    const here = references
      .map((reference) => splitReference(reference).path)
      .filter((path) => existsSync(path) || Object.hasOwn(this.unsaved, path));
    for (const path of here.filter((path) => /\.ya?ml$/i.test(path))) await this.#addCase(path);
    for (const path of here) {
      if (/\.wgsl$/i.test(path)) this.#addShader(path);
      else if (Object.hasOwn(this.unsaved, path)) this.paths.set(path, 'text');
      else if (!this.paths.has(path)) await this.#addData(path);
    }
  }

  addTexts(paths: readonly string[]): void {
    for (const path of paths) if (!this.paths.has(path)) this.paths.set(path, 'text');
  }

  async #addCase(path: string): Promise<void> {
    this.paths.set(path, 'text');
    const document = this.#orNothing(() => readCase(path, this.#texts));
    if (!document) return;
    const { spec } = document;
    const beside = (names: unknown[]): string[] =>
      names
        .filter(isText)
        .filter((name) => !isAbsolute(name))
        .map((name) => resolve(dirname(path), name));
    this.#includeFolders.push(...beside(includeFoldersOf(document)));
    for (const file of beside(valuesUnder(spec, 'shader'))) this.#addShader(file);
    const captures = Object.values(spec.captures ?? {});
    for (const file of beside(captures.map(({ layout }) => layout))) this.paths.set(file, 'text');

    const sources = sourcesIn(spec).map(asFields);
    for (const file of beside(sources.map(({ module }) => module && splitModule(module).file)))
      this.#addModule(file);
    const stored = sources
      .map(({ from = '' }) => from)
      .filter((from) => !Object.hasOwn(spec.captures ?? {}, from.split('#')[0]))
      .filter((from) => /[./#]/.test(from) || (from && !Object.hasOwn(spec.tensors ?? {}, from)));
    for (const reference of beside([...stored, ...captures.map(({ file }) => file)]))
      await this.#addData(splitReference(reference).path);
  }

  #addShader(path: string, kernel = path): void {
    const text = this.#scan(path, dirname(kernel));
    for (const file of includeCandidates({ path, text }, kernel, this.#includeFolders).flat())
      this.#addShader(file, kernel);
  }

  #addModule(path: string): void {
    for (const [, name] of this.#scan(path).matchAll(IMPORT)) {
      // TypeScript names its sources by the files that they compile to.
      const names = [...MODULE_ENDINGS.map((ending) => name + ending), name.replace(/js$/, 'ts')];
      for (const candidate of names) this.#addModule(resolve(dirname(path), candidate));
    }
  }

  /** With the shards of an index, or the dumps of a folder. */
  async #addData(path: string): Promise<void> {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) this.folders.add(path);
    else this.paths.set(path, 'data');
    const capture = await this.files.open(path).catch(() => undefined);
    for (const { name } of capture?.sources ?? []) this.paths.set(name, 'data');
  }

  /** The text of a file that has not been scanned yet for a kernel in that folder. */
  #scan(path: string, kernelFolder = ''): string {
    const key = JSON.stringify([path, kernelFolder]);
    if (this.#scanned.has(key)) return '';
    this.#scanned.add(key);
    this.paths.set(path, 'text');
    return this.#orNothing(() => this.#texts.readText(path)) ?? '';
  }

  /** The other engine meets the same fault, and reports it in its place. */
  #orNothing<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof KernelscopeError) return undefined;
      throw error;
    }
  }
}
