import type { ExpressionElem, Statement } from 'wesl/core';
import type { LineCoverage } from '../protocol/mutate';
import { mostIterations } from './mutate/counted-loop';
import { Tree } from './mutate/tree';
import type { NodeOf } from './parse';
import type { Parent } from './rewrite/expressions';
import { Kernel, type Dispatch } from './rewrite/kernel';
import { typeText } from './rewrite/place';
import { word, type Relaunch } from './rewrite/records';
import { Rewriter, type Bookends } from './rewrite/rewriter';
import type { Loop, LoopAdditions } from './rewrite/statements';
import { positionIn, writtenRange, type Range } from './shader';

/** A statement, a comparison or a loop, as a range of the file as written. */
interface Site extends Range {
  file: string;
  line: number;
}

/** `count` is the most iterations that a loop made on one entry. For the rest it is 0 or 1. */
export interface Observation extends Site {
  event: 'ran' | 'equal' | 'true' | 'false' | 'iterations';
  count: number;
}

const WORD_BITS = 32;

/**
 * Records which statements ran, and how each comparison and loop went. Marks go to private bits and
 * are merged at the end, so that hot loops touch no memory.
 */
export class Observer extends Rewriter {
  readonly #marks: Omit<Observation, 'count'>[] = [];
  readonly #loops: Omit<Observation, 'count'>[] = [];
  #firstWord = 0;
  #tree?: Tree;

  /** With `loopLimit` it observes loops alone, and leaves each one just after that many iterations. */
  constructor(
    dispatch: Dispatch,
    readonly loopLimit?: number,
  ) {
    super(new Kernel(dispatch));
  }

  async observe(relaunch: Relaunch): Promise<Observation[]> {
    this.rewrite();
    if (this.#loops.length + this.#marks.length === 0) return [];
    const words = (await this.launch(relaunch)).subarray(this.#firstWord);
    const bits = words.subarray(this.#loops.length);
    return [
      ...this.#loops.map((site, index) => ({ ...site, count: words[index] })),
      ...this.#marks.map((site, index) => ({
        ...site,
        count: (bits[Math.floor(index / WORD_BITS)] >>> (index % WORD_BITS)) & 1,
      })),
    ];
  }

  #site(node: Range): Site {
    const { shader } = this.program;
    const written =
      writtenRange(shader, node) ?? writtenRange(shader, { ...node, end: node.start });
    if (!written) throw new RangeError('An empty range lies in one file.');
    const { file, line } = positionIn(written.source, written.start);
    return { file, line, start: written.start, end: written.end };
  }

  #mark(node: Range, event: Observation['event'], condition = 'true'): string {
    const index = this.#marks.push({ ...this.#site(node), event }) - 1;
    return `$seen${Math.floor(index / WORD_BITS)} |= u32(${condition}) << ${index % WORD_BITS}u; `;
  }

  protected override statement(node: Statement): string {
    const isSilent = /^(block|continuing|empty|assert|const)$/.test(node.kind);
    if (isSilent || this.loopLimit !== undefined) return super.statement(node);
    return this.#mark(node, 'ran') + super.statement(node);
  }

  protected override loop(node: Loop, print: (additions?: LoopAdditions) => string): string {
    const most =
      this.loopLimit !== undefined && node.kind === 'for'
        ? mostIterations((this.#tree ??= new Tree(this.program)), node)
        : undefined;
    // Where no loop could pass the limit, nothing is compiled or launched.
    if (most !== undefined && most <= (this.loopLimit ?? 0)) return print();
    const index = this.#loops.push({ ...this.#site(node), event: 'iterations' }) - 1;
    // A counter of the function's own is uniform wherever the loop is, so barriers stay legal.
    const count = `$count${index}`;
    const exit =
      this.loopLimit === undefined ? '' : `if (${count} > ${this.loopLimit}u) { break; }`;
    return print({
      before: `var ${count} = 0u;`,
      top: `${count}++; $most${index} = max($most${index}, ${count}); ${exit}`,
    });
  }

  protected override compute(node: ExpressionElem, parent?: Parent): string {
    const isComparison =
      node.kind === 'binary-expression' && /^([<>]=?|[=!]=)$/.test(node.operator.value);
    const observed = isComparison && this.loopLimit === undefined && this.#compare(node);
    return observed || super.compute(node, parent);
  }

  #compare(node: NodeOf<'binary-expression'>): string | undefined {
    const type = [node.left, node.right]
      .map((side) => this.program.typeOf(side))
      .find((side) => side.kind === 'scalar' && !side.scalar.startsWith('abstract'));
    if (!type) return undefined;
    const sides = [node.left, node.right].map((side) => this.expression(side, node));
    const marks =
      this.#mark(node, 'equal', '$a == $b') +
      this.#mark(node, 'true', '$holds') +
      this.#mark(node, 'false', '!$holds');
    const name = this.uniqueName('compare');
    const body = `let $holds = $a ${node.operator.value} $b; ${marks}return $holds;`;
    const parameters = `$a: ${typeText(type)}, $b: ${typeText(type)}`;
    this.helper(name, () => `fn ${name}(${parameters}) -> bool { ${body} }`);
    return `${name}(${sides.join(', ')})`;
  }

  protected finish(): Bookends {
    const bitWords = Math.ceil(this.#marks.length / WORD_BITS);
    const kept = [
      ...this.#loops.map((_, index) => ['atomicMax', `$most${index}`]),
      ...Array.from({ length: bitWords }, (_, index) => ['atomicOr', `$seen${index}`]),
    ];
    this.#firstWord = this.records.allocate(kept.length);
    for (const [, name] of kept) this.helper(name, () => `var<private> ${name}: u32;`);
    const merges = kept.map(
      ([merge, name], index) => `${merge}(${word(this.#firstWord + index)}, ${name});`,
    );
    return { end: merges.join('\n') };
  }
}

export function lineCoverage(observations: readonly Observation[]): LineCoverage[] {
  const statements = observations.filter(({ event }) => event === 'ran');
  return [...new Set(statements.map(({ file }) => file))].map((file) => {
    const own = statements.filter((site) => site.file === file);
    const missed = new Set(own.filter(({ count }) => count === 0).map(({ line }) => line));
    const lines = [...new Set(own.map(({ line }) => line))].sort((a, b) => a - b);
    return {
      file,
      ran: lines.filter((line) => !missed.has(line)),
      missed: lines.filter((line) => missed.has(line)),
    };
  });
}
