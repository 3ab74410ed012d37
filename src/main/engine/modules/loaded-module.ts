import nodeModule from 'node:module';
import { dirname, extname, isAbsolute, join, normalize, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti/static';
import { realPath } from '../real-path';
import { statsOf } from '../stats-of';
import type { TextSnapshot } from '../text-snapshot';
import type { ModuleTexts } from './messages';

type Jiti = ReturnType<typeof createJiti>;
type Require = ((id: string) => unknown) & { resolve: (id: string) => string };
type Importers = [require: (id: string) => unknown, import_: (id: string) => Promise<unknown>];

const OPTIONS = { fsCache: false, moduleCache: false, interopDefault: false, tryNative: false };
const compiler = createJiti(import.meta.url, OPTIONS);

const SOURCE_FILE = /\.([cm]?[jt]s|json)$/;
const PATH = /^\.\.?([\\/]|$)/;
const NODE_MODULE = /^(node:)?module$/;
const INSTALLED = /[\\/]node_modules[\\/]/;

/**
 * jiti hands JavaScript and JSON imports to Node, which keeps them for good and tells nobody. So
 * each file first swaps the two functions by which it imports. This adds no line.
 */
const REROUTE = '[require, jitiImport] = require.options.reroute(require, module);';
const PROLOGUE = /^(\s*(["'])use strict\2;)?/;

/** CommonJS and JSON, as `import` sees them. */
const withDefault = (exports: unknown): unknown =>
  '__esModule' in Object(exports)
    ? exports
    : { __esModule: true, ...(Object(exports) as object), default: exports };

const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.json'];

/** The files that an import of this path may mean, in the order in which they are tried. */
function candidatesFor(path: string, id: string): string[] {
  const extended = (stem: string): string[] => EXTENSIONS.map((extension) => stem + extension);
  const inside = [...extended(join(path, 'index')), join(path, 'package.json')];
  if (/(^|[\\/])\.{0,2}$/.test(id)) return inside;
  const exact = SOURCE_FILE.test(path) ? [path, path.replace(/js$/, 'ts')] : [];
  return statsOf(path)?.isFile() ? exact : [...exact, ...extended(path), ...inside];
}

/** A module and the files that it imports, all compiled from the texts of one snapshot. */
export class LoadedModule {
  /** Grows when a function imports as it runs. */
  readonly texts: ModuleTexts = {};
  readonly #jiti: Jiti;
  readonly #finished = new Map<string, unknown>();
  /** Those that have begun to run, for imports that go in a circle. */
  readonly #begun = new Map<string, NodeJS.Module>();
  readonly #importsOf = new Map<string, Set<string>>();

  constructor(
    readonly file: string,
    public snapshot: TextSnapshot,
  ) {
    const options = {
      ...OPTIONS,
      reroute: (own: Jiti, module: NodeJS.Module) => this.#importers(own, module),
      transform: (given: Parameters<Jiti['transform']>[0]) => {
        const source = given.source.replace(/^#!/, '//');
        const code = compiler.transform({ ...given, source, retainLines: true });
        return { code: code.replace(PROLOGUE, (prologue) => prologue + REROUTE) };
      },
    };
    this.#jiti = createJiti(file, options);
  }

  async exports(): Promise<Record<string, unknown>> {
    return (await this.#evaluate(this.file, true)) as Record<string, unknown>;
  }

  isCurrent(snapshot: TextSnapshot): boolean {
    return Object.entries(this.texts).every(([path, known]) => snapshot.version(path) === known);
  }

  #read(path: string): string | undefined {
    this.texts[path] = this.snapshot.version(path);
    return this.snapshot.readText(path);
  }

  #evaluate(path: string, async: boolean): unknown {
    if (!this.#finished.has(path)) {
      const text = this.#read(path);
      if (text === undefined) throw new Error(`Cannot find module '${path}'`);
      const options = { filename: path, async, forceTranspile: true };
      this.#finished.set(
        path,
        extname(path) === '.json' ? JSON.parse(text) : this.#jiti.evalModule(text, options),
      );
    }
    return this.#finished.get(path);
  }

  #leadsTo(from: string, to: string): boolean {
    const reached = new Set([from]);
    for (const path of reached) this.#importsOf.get(path)?.forEach((next) => reached.add(next));
    return reached.has(to);
  }

  /** Undefined for Node's modules and installed packages. */
  #ownFile(id: string, parent: string, found: string | undefined): string | undefined {
    const spelt = PATH.test(id) || isAbsolute(id) ? resolve(dirname(parent), id) : undefined;
    if (spelt !== undefined) {
      // Node remembers where a path once led, so each place is tried here, and stays on record.
      const tried = candidatesFor(spelt, id).find((path) => this.#read(path) !== undefined);
      if (tried === undefined && SOURCE_FILE.test(found ?? ''))
        throw new Error(`Cannot find module '${id}'`);
      if (tried !== undefined && tried !== join(spelt, 'package.json')) return realPath(tried);
    }
    if (found === undefined || id === 'kernelscope') return undefined;
    const path = normalize(found.startsWith('file:') ? fileURLToPath(found) : found);
    const isOwn = id.startsWith('.') || !INSTALLED.test(path);
    return isOwn && isAbsolute(path) && SOURCE_FILE.test(path) ? path : undefined;
  }

  #importers(own: Jiti, module: NodeJS.Module): Importers {
    const parent = normalize(module.filename);
    const imports = new Set<string>();
    this.#begun.set(parent, module);
    this.#importsOf.set(parent, imports);
    const exportsOf = (path: string, async: boolean): unknown => {
      imports.add(path);
      const begun = this.#begun.get(path);
      const cannotWait = !async || this.#leadsTo(path, parent);
      return begun && cannotWait ? begun.exports : this.#evaluate(path, async);
    };
    const rerouted = (base: Require): Importers[0] =>
      Object.assign((id: string): unknown => {
        if (NODE_MODULE.test(id)) return withReroutedRequire;
        const path = this.#ownFile(
          id,
          parent,
          orNothing(() => base.resolve(id)),
        );
        return path === undefined ? base(id) : exportsOf(path, false);
      }, base);
    const createRequire = (from: string | URL): unknown => rerouted(nodeModule.createRequire(from));
    const withReroutedRequire: unknown = Object.create(nodeModule, {
      createRequire: { value: createRequire },
    });
    const imported = async (id: string): Promise<unknown> => {
      if (NODE_MODULE.test(id)) return withReroutedRequire;
      const path = this.#ownFile(id, parent, own.esmResolve(id, { try: true }));
      return path === undefined ? own.import(id) : withDefault(await exportsOf(path, true));
    };
    return [rerouted(own), imported];
  }
}

function orNothing(find: () => string): string | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}
