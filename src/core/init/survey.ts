import type { CaseHost } from '../case/host';
import { KernelscopeError } from '../errors';
import { nameOf, parse, type Program } from '../wgsl/parse';
import { preprocess, type PreprocessedShader } from '../wgsl/preprocess';
import { isBinding, reflect, type Reflection } from '../wgsl/reflect';
import { locate, type Position } from '../wgsl/shader';

export interface KernelSource extends Pick<CaseHost, 'readText' | 'resolve'> {
  file: string;
  includePaths: string[];
  switchedOff?: readonly string[];
}

/** A name that the kernel uses and nothing declares. */
export interface Gap {
  name: string;
  isType: boolean;
  position: Position;
  /** The bindings whose types it leaves open. */
  bindings: string[];
}

/** Switches, of which one must be on for `name` to be declared. */
export interface Choice {
  name: string;
  switches: string[];
}

const BEFORE_TYPE = /((array|atomic|vec\d|mat\dx\d)\s*<|:|->)\s*$/;
const ERROR_DIRECTIVE = /^([ \t]*)#[ \t]*error\b/gm;

function gapsOf(program: Program): Gap[] {
  const { shader, unbound } = program;
  const bindings = program.all('gvar').filter(isBinding);
  return [...new Set(unbound.map(({ name }) => name))].map((name) => {
    const offsets = unbound.flatMap((use) => (use.name === name ? use.offset : []));
    const typed = offsets.filter((at) =>
      BEFORE_TYPE.test(shader.text.slice(Math.max(0, at - 40), at)),
    );
    return {
      name,
      isType: typed.length > 0,
      position: locate(shader, Math.min(...offsets)),
      bindings: bindings
        .filter((node) => typed.some((at) => at > node.name.start && at < node.end))
        .map(nameOf),
    };
  });
}

const declarations = ({ text, macros }: PreprocessedShader, name: string): number =>
  Number(Object.hasOwn(macros, name)) +
  [
    ...text.matchAll(
      new RegExp(`\\b(let|var(<.*>)?|const|override|fn|struct|alias)\\s+${name}\\b`, 'g'),
    ),
  ].length;

/** What a kernel needs, with some defines, read as far as it can be while others are missing. */
export class Survey {
  readonly shader: PreprocessedShader;
  readonly gaps: Gap[];
  /** With stand-ins for the gaps. */
  readonly program: Program;
  readonly reflection: Reflection;
  #choices?: Choice[];

  constructor(
    readonly source: KernelSource,
    readonly defines: Record<string, string>,
  ) {
    this.shader = this.#preprocess({});
    this.gaps = gapsOf(parse(this.shader));
    const standIns = this.gaps
      .filter(({ name, isType }) => isType || /^\p{Lu}/u.test(name))
      .map(({ name, isType }) => [name, isType ? 'f32' : '1'] as const);
    const whole =
      standIns.length > 0 ? this.#preprocess(Object.fromEntries(standIns)) : this.shader;
    this.program = parse(whole);
    this.reflection = reflect(whole);
  }

  /** The names that conditions test and nothing defines. */
  get switches(): string[] {
    return this.shader.tested.filter((name) => !Object.hasOwn(this.shader.macros, name));
  }

  /** Those of the kernel's own file. A shared include may test a hundred more. */
  get ownSwitches(): string[] {
    const conditions = this.source.readText(this.source.file)?.match(/^\s*#\s*(el)?if.*/gm) ?? [];
    const names = new Set(conditions.join(' ').match(/\w+/g));
    return this.switches.filter((name) => names.has(name));
  }

  /** For each gap that switches can close, those switches. */
  get choices(): Choice[] {
    this.#choices ??= this.#findChoices();
    return this.#choices;
  }

  /** The gaps that only the host can close. A name in lower case is a slip, for the compiler. */
  get undefinedMacros(): Gap[] {
    const isChosen = (name: string): boolean => this.choices.some((choice) => choice.name === name);
    return this.gaps.filter(({ name }) => /^\p{Lu}/u.test(name) && !isChosen(name));
  }

  with(defines: Record<string, string>): Survey {
    return new Survey(this.source, { ...this.defines, ...defines });
  }

  #findChoices(): Choice[] {
    if (this.gaps.length === 0) return [];
    const trials = this.switches.flatMap((name) => {
      const shader = attempt(() => this.#preprocess({ [name]: '' }));
      return shader ? [{ name, shader }] : [];
    });
    return this.gaps.flatMap(({ name }) => {
      const now = declarations(this.shader, name);
      const switches = trials.flatMap((trial) =>
        trial.name !== name && declarations(trial.shader, name) > now ? trial.name : [],
      );
      return switches.length > 0 ? { name, switches } : [];
    });
  }

  #preprocess(more: Record<string, string>): PreprocessedShader {
    // An #error asks for a define, and the gap behind it says which.
    const readText = (path: string): string | undefined =>
      this.source.readText(path)?.replace(ERROR_DIRECTIVE, '$1//');
    return preprocess({ ...this.source, readText, defines: { ...this.defines, ...more } });
  }
}

/** Undefined where the input does not allow the work, as is common in a case that is half done. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof KernelscopeError) return undefined;
    throw error;
  }
}
