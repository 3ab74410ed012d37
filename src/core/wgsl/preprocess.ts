import { fileName, KernelscopeError } from '../errors';
import { suggestName } from '../nearest-name';
import { CommentBlanker } from './comments';
import { evaluateCondition } from './condition';
import { Budget, DirectiveError, Macros, NAME, WORD } from './macros';
import { positionIn, sourceFile } from './shader';
import type { Position, Shader, SourceFile, Span } from './shader';

export interface PreprocessRequest {
  file: string;
  /** An empty text defines a switch. */
  defines: Record<string, string>;
  /** Defines that conditions take for undefined. They still expand, and beat a `#define`. */
  switchedOff?: readonly string[];
  /** Searched after the folder of the including file, then that of the kernel. */
  includePaths: string[];
  /** Undefined where there is no such file. */
  readText(path: string): string | undefined;
  /** Joins and normalises, as `resolve` of `node:path` does. */
  resolve(...parts: string[]): string;
}

export type LineRange = [first: number, last: number];

export interface PreprocessedShader extends Shader {
  /** The kernel, then its includes. */
  files: string[];
  /** Those of the request. */
  defines: Record<string, string>;
  /** By file, the lines that conditions dropped wherever the file was included. */
  inactive: Record<string, LineRange[]>;
  /** As they stand at the end, expanded. */
  macros: Record<string, string>;
  /** The names that `#if`, `#elif`, `#ifdef` and `#ifndef` looked at. */
  tested: string[];
}

const DIRECTIVES = 'define undef ifdef ifndef if elif else endif include error'.split(' ');
const MAX_INCLUDE_DEPTH = 64;
/** What an include and a line cost beyond their characters, so that empty ones count too. */
const INCLUDE_COST = 1024;
const LINE_COST = 8;
const STATEMENT_START = /(?<=(?:^|[{};])\s*)/y;
const STATEMENT_END = /\s*(?:[;}]|$)/y;

interface Branch {
  offset: number;
  enclosingActive: boolean;
  active: boolean;
  taken: boolean;
  hasElse: boolean;
}

interface OpenedFile {
  source: SourceFile;
  /** By line: whether any inclusion kept it. */
  kept: boolean[];
}

function compileError(message: string, source: SourceFile, offset: number): KernelscopeError {
  return new KernelscopeError({ kind: 'compile', message, ...positionIn(source, offset) });
}

function leadingName(directive: string, text: string): string {
  const name = NAME.exec(text)?.[0];
  if (name === undefined) throw new DirectiveError(`#${directive} needs a macro name.`);
  return name;
}

function refuseTrailing(directive: string, trailing: string, remedy: string): void {
  if (trailing.trim() === '') return;
  throw new DirectiveError(`"${trailing.trim()}" after #${directive} would be ignored. ${remedy}`);
}

function onlyName(directive: string, text: string, remedy: string): string {
  const name = leadingName(directive, text);
  refuseTrailing(`${directive} ${name}`, text.slice(name.length), remedy);
  return name;
}

function droppedRanges(kept: boolean[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const [index, isKept] of kept.entries()) {
    if (isKept) continue;
    const last = ranges.at(-1);
    if (last?.[1] === index) last[1]++;
    else ranges.push([index + 1, index + 1]);
  }
  return ranges;
}

class Preprocessor {
  readonly #budget = new Budget();
  readonly #macros: Macros;
  readonly #files = new Map<string, OpenedFile | undefined>();
  readonly #including: string[] = [];
  readonly #definitions = new Map<string, Position>();
  readonly #spans: Span[] = [];
  #text = '';
  /** The offset, in the file at hand, of what a `DirectiveError` would be about. */
  #at = 0;

  constructor(readonly request: PreprocessRequest) {
    this.#macros = new Macros(request.defines, this.#budget, request.switchedOff);
  }

  run(): PreprocessedShader {
    const { file } = this.request;
    const kernel = this.#open(file);
    if (!kernel) {
      throw new KernelscopeError({
        kind: 'input',
        message: `${fileName(file)}: no such file.`,
        file,
      });
    }
    this.#spans.push({ start: 0, source: kernel.source, offset: 0 });
    this.#process(kernel);
    const files = [...this.#files.values()].filter((opened) => opened !== undefined);
    return {
      text: this.#text,
      spans: this.#spans,
      files: files.map(({ source }) => source.path),
      defines: this.request.defines,
      inactive: Object.fromEntries(
        files.map(({ source, kept }) => [source.path, droppedRanges(kept)]),
      ),
      macros: this.#macros.final(),
      tested: [...this.#macros.tested],
    };
  }

  #open(path: string): OpenedFile | undefined {
    if (!this.#files.has(path)) {
      const text = this.request.readText(path);
      const source = text === undefined ? undefined : sourceFile(path, text);
      this.#files.set(path, source && { source, kept: source.lineStarts.map(() => false) });
    }
    return this.#files.get(path);
  }

  #process(file: OpenedFile): void {
    this.#including.push(file.source.path);
    try {
      this.#processLines(file);
    } catch (error) {
      if (!(error instanceof DirectiveError)) throw error;
      throw compileError(error.message, file.source, this.#at);
    }
    this.#including.pop();
  }

  #processLines({ source, kept }: OpenedFile): void {
    const { text, lineStarts } = source;
    const comments = new CommentBlanker();
    const branches: Branch[] = [];
    const isActive = (): boolean => branches.at(-1)?.active ?? true;
    const lineAt = (index: number): string =>
      text.slice(lineStarts[index], lineStarts[index + 1]).replace(/[\r\n]+$/, '');

    let lastOutsideComment = 0;
    this.#at = 0;
    this.#budget.spend(text.length + LINE_COST * lineStarts.length);
    for (let index = 0; index < lineStarts.length; index++) {
      const first = index;
      const wasActive = isActive();
      if (!comments.inComment) lastOutsideComment = lineStarts[index];
      const code = comments.blank(lineAt(index));
      let keep = wasActive;
      if (code.trimStart().startsWith('#')) {
        this.#at = lineStarts[index] + code.indexOf('#');
        const parts = [code.trim()];
        while (parts[parts.length - 1].endsWith('\\') && index + 1 < lineStarts.length) {
          parts.push(parts.splice(-1)[0].slice(0, -1), comments.blank(lineAt(++index)).trim());
        }
        const enclosingActive = this.#directive(parts.join(' '), source, branches, wasActive);
        keep ||= enclosingActive;
      } else if (wasActive) {
        this.#emit(code, source, lineStarts[index]);
      }
      if (keep) kept.fill(true, first, index + 1);
    }
    if (comments.inComment) {
      throw compileError('A comment on this line never ends.', source, lastOutsideComment);
    }
    const unclosed = branches.at(-1);
    if (unclosed) throw compileError('This condition has no #endif.', source, unclosed.offset);
  }

  /** Copies a line. Comments become blanks, since a directive may hold one of their ends. */
  #emit(code: string, source: SourceFile, offset: number): void {
    let copied = 0;
    this.#spans.push({ start: this.#text.length, source, offset });
    for (const { index, 0: word } of code.matchAll(WORD)) {
      this.#at = offset + index;
      const expansion = this.#macros.expand(word);
      if (expansion === undefined) continue;
      this.#text += code.slice(copied, index);
      copied = index + word.length;
      const start = this.#text.length;
      const defined = this.#handedStatement(word, code, index, copied);
      this.#spans.push(
        { start, source, offset: offset + index, replaces: word.length, defined },
        { start: start + expansion.length, source, offset: offset + copied },
      );
      this.#text += expansion;
    }
    this.#text += `${code.slice(copied).trimEnd()}\n`;
  }

  /**
   * An include that runs a statement of its includer, as a template does, says nothing of which
   * statement that was. Its definition does.
   */
  #handedStatement(name: string, code: string, start: number, end: number): Position | undefined {
    const defined = this.#definitions.get(name);
    if (!defined || !this.#including.slice(0, -1).includes(defined.file)) return undefined;
    STATEMENT_START.lastIndex = start;
    STATEMENT_END.lastIndex = end;
    return STATEMENT_START.test(code) && STATEMENT_END.test(code) ? defined : undefined;
  }

  /** Returns whether the directive belongs to a condition that is itself in live code. */
  #directive(text: string, source: SourceFile, branches: Branch[], active: boolean): boolean {
    const body = text.slice(1).trim();
    const directive = NAME.exec(body)?.[0] ?? '';
    const rest = body.slice(directive.length).trim();
    if (!DIRECTIVES.includes(directive)) {
      throw new DirectiveError(
        `#${directive} is not a directive. ${suggestName(directive, DIRECTIVES)}`,
      );
    }
    if (directive.startsWith('if')) {
      const taken = active && this.#holds(directive, rest);
      branches.push({
        offset: this.#at,
        enclosingActive: active,
        active: taken,
        taken,
        hasElse: false,
      });
    } else if (directive === 'elif' || directive === 'else' || directive === 'endif') {
      return this.#continueBranch(directive, rest, branches);
    } else if (active) {
      if (directive === 'include') this.#include(rest, source);
      else if (directive === 'error') throw new DirectiveError(`#error ${rest}`);
      else this.#define(directive, rest, source);
    }
    return active;
  }

  #holds(directive: string, condition: string): boolean {
    if (!directive.endsWith('def')) return evaluateCondition(condition, this.#macros) !== 0;
    const remedy = 'It takes one name. A condition needs #if, as in "#if defined(A) || B > 1".';
    const isDefined = this.#macros.test(onlyName(directive, condition, remedy)) !== undefined;
    return isDefined === (directive === 'ifdef');
  }

  #continueBranch(directive: string, condition: string, branches: Branch[]): boolean {
    const branch = branches.at(-1);
    if (!branch) throw new DirectiveError(`#${directive} has no #if before it in this file.`);
    if (directive === 'else' && /^if/.test(condition))
      throw new DirectiveError('#else takes no condition. Did you mean "#elif"?');
    if (directive !== 'elif' && branch.enclosingActive)
      refuseTrailing(directive, condition, 'Put it on a line of its own, or in a comment.');
    if (directive === 'endif') branches.pop();
    else if (branch.hasElse) throw new DirectiveError(`#${directive} comes after #else.`);
    else {
      branch.hasElse = directive === 'else';
      branch.active =
        branch.enclosingActive &&
        !branch.taken &&
        (branch.hasElse || this.#holds(directive, condition));
      branch.taken ||= branch.active;
    }
    return branch.enclosingActive;
  }

  #define(directive: string, text: string, source: SourceFile): void {
    const name =
      directive === 'undef'
        ? onlyName(directive, text, 'It takes one name.')
        : leadingName(directive, text);
    const value = text.slice(name.length);
    if (value.startsWith('(')) {
      throw new DirectiveError(`Macros take no arguments. Make ${name} a WGSL function.`);
    }
    this.#macros.set(name, directive === 'define' ? value.trim() : undefined);
    if (!Object.hasOwn(this.request.defines, name))
      this.#definitions.set(name, positionIn(source, this.#at));
  }

  #include(operand: string, from: SourceFile): void {
    const { file, includePaths } = this.request;
    const quoted = /^(?:"[^"]*"|<[^>]*>)/.exec(operand)?.[0];
    if (quoted)
      refuseTrailing(`include ${quoted}`, operand.slice(quoted.length), 'It takes one file.');
    const name = quoted?.slice(1, -1) ?? operand;
    if (name === '') throw new DirectiveError('#include needs a file name.');
    this.#budget.spend(INCLUDE_COST);
    const beside = [from.path, file].map((path) => this.request.resolve(path, '..'));
    const folders = [...new Set([...beside, ...includePaths])];
    for (const folder of folders) {
      const included = this.#open(this.request.resolve(folder, name));
      if (!included) continue;
      // A guarded file may include itself, so only the depth tells a true cycle.
      if (this.#including.length < MAX_INCLUDE_DEPTH) return this.#process(included);
      const { path } = included.source;
      const since = this.#including.lastIndexOf(path);
      throw new DirectiveError(
        since < 0
          ? `Includes nest deeper than the limit of ${MAX_INCLUDE_DEPTH}.`
          : `These files include each other without end: ${[...this.#including.slice(since), path].map(fileName).join(' → ')}.`,
      );
    }
    throw new DirectiveError(`Cannot find "${name}". Looked in ${folders.join(', ')}.`);
  }
}

/** Expands C-style directives, and keeps the way back to every line and column as written. */
export const preprocess = (request: PreprocessRequest): PreprocessedShader =>
  new Preprocessor(request).run();
