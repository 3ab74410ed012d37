import type { BlockElem, ExpressionElem, HasAttributes, Statement } from 'wesl/core';
import type { NodeOf } from '../parse';
import { ExpressionRewriter, localName } from './expressions';
import { mapIndices, placeText, type Place } from './place';

export type Loop = NodeOf<'for' | 'while' | 'loop'>;

/** An assignment, `++` or `--`. The place's indices may be read any number of times. */
export interface Store {
  node: NodeOf<'assign' | 'increment' | 'decrement'>;
  target: ExpressionElem;
  place: Place;
  operator: string;
  value: string;
}

/** Statements to put before a loop, and at the top of each of its iterations. */
export interface LoopAdditions {
  before: string;
  top: string;
  /** Puts `top` ahead of the condition, so that it also runs for the check that ends the loop. */
  isAheadOfCheck?: boolean;
}

const fitsLoopHeader = (text: string): boolean => /^[^{;]*;?$/.test(text);

/** Prints statements again, and offers a subclass each store, declaration and loop. */
export abstract class StatementRewriter extends ExpressionRewriter {
  #held = 0;

  protected store({ place, operator, value }: Store): string {
    return `${placeText(place)} ${operator} ${value};`;
  }

  protected declare(node: NodeOf<'var' | 'let' | 'const'>): string {
    const { typeRef } = node.name;
    const type = typeRef ? `: ${this.plain(typeRef)}` : '';
    const value = node.init ? ` = ${this.expression(node.init)}` : '';
    return `${node.kind} ${localName(node)}${type}${value};`;
  }

  /** `print` gives the loop with the additions in place. */
  protected loop(_node: Loop, print: (additions?: LoopAdditions) => string): string {
    return print();
  }

  /** Evaluates a place's indices once, into `let`s. */
  protected hold(node: ExpressionElem): { lets: string; place: Place } {
    let lets = '';
    const place = mapIndices(this.place(node), ({ text }) => {
      const name = `$held${this.#held++}`;
      lets += `let ${name} = ${text}; `;
      return name;
    });
    return { lets, place };
  }

  protected diagnostics({ attributes = [] }: HasAttributes): string {
    return attributes
      .filter(({ attribute }) => attribute.kind === '@diagnostic')
      .map((attribute) => `${this.program.textOf(attribute)} `)
      .join('');
  }

  protected block(node: BlockElem, top = ''): string {
    const body = node.body.map((statement) => this.statement(statement)).join('\n');
    return `${this.diagnostics(node)}{\n${top}${body}\n}`;
  }

  /** May give several statements. */
  protected statement(node: Statement): string {
    switch (node.kind) {
      case 'block':
        return this.block(node);
      case 'if':
        return this.diagnostics(node) + this.#if(node);
      case 'for':
      case 'while':
      case 'loop':
        return this.loop(node, (additions) => this.#loop(node, additions));
      case 'continuing':
        return `continuing ${this.block(node.body)}`;
      case 'switch':
        return this.#switch(node);
      case 'return':
        return `return ${node.value ? this.expression(node.value) : ''};`;
      case 'break':
        return `break ${node.condition ? `if ${this.expression(node.condition)}` : ''};`;
      case 'continue':
      case 'discard':
        return `${node.kind};`;
      case 'assign':
        if (node.lhs.kind === 'phony') return `_ = ${this.expression(node.rhs)};`;
        return this.#store(node, node.lhs, node.op.value, node.rhs);
      case 'increment':
      case 'decrement':
        return this.#store(node, node.target, node.kind === 'increment' ? '+=' : '-=');
      case 'call':
        return `${this.compute(node.call)};`;
      case 'assert':
      case 'empty':
        return '';
      case 'let':
      case 'var':
      case 'const': {
        if (!node.init || !this.isPointer(node.init)) return this.declare(node);
        const { lets, place } = this.hold(node.init);
        this.pointers.set(node, place);
        return lets;
      }
    }
  }

  #store(
    node: Store['node'],
    target: ExpressionElem,
    operator: string,
    rhs?: ExpressionElem,
  ): string {
    const { lets, place } = this.hold(target);
    const value = rhs ? this.expression(rhs, node) : '1';
    return lets + this.store({ node, target, place, operator, value });
  }

  #if(node: NodeOf<'if'>): string {
    const head = `if (${this.expression(node.condition)}) ${this.block(node.body)}`;
    if (!node.else) return head;
    return `${head} else ${node.else.kind === 'if' ? this.#if(node.else) : this.block(node.else)}`;
  }

  #switch(node: NodeOf<'switch'>): string {
    const selector = this.expression(node.selector);
    const clauses = node.clauses.map(({ selectors, body }) => {
      const values = selectors.map((value) => (value === 'default' ? value : this.plain(value)));
      return `case ${values.join(', ')} ${this.block(body)}`;
    });
    const inside = this.diagnostics({ attributes: node.bodyAttributes });
    return `${this.diagnostics(node)}switch (${selector}) ${inside}{\n${clauses.join('\n')}\n}`;
  }

  #loop(node: Loop, additions?: LoopAdditions): string {
    const { before = '', top = '' } = additions ?? {};
    const attributes = this.diagnostics(node);
    if (node.kind === 'loop')
      return `${attributes}{ ${before} loop ${this.block(node.body, top)} }`;
    const init = node.kind === 'for' && node.init ? this.statement(node.init) : '';
    const condition = node.condition ? this.expression(node.condition) : '';
    const update = node.kind === 'for' && node.update ? this.statement(node.update) : '';
    const body = this.block(node.body);
    // A loop that keeps its form is one that the compiler can still count and unroll.
    if (!additions && fitsLoopHeader(init) && fitsLoopHeader(update)) {
      const header = [init, condition, update].map((part) => part.replace(/;$/, '')).join('; ');
      return `${attributes}for (${header}) ${body}`;
    }
    const exit = condition && `if (!(${condition})) { break; }`;
    const head = additions?.isAheadOfCheck ? `${top} ${exit}` : `${exit} ${top}`;
    return `${attributes}{ ${before} ${init} loop { ${head} ${body} continuing { ${update} } } }`;
  }
}
