import {
  childElems,
  visitAst,
  type AbstractElem,
  type DeclarationElem,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type RefIdent,
} from 'wesl/core';
import { calleeOf, nameOf, type NodeOf, type Program } from '../parse';
import { innerOf } from '../uses';
import { writtenName, type Kernel } from './kernel';
import { fixedLength, placeText, placeType, type Place, type Step } from './place';

/** Built-ins that give no constant even for constant arguments. */
const RUNTIME_BUILTIN = /^(subgroup|quad)|Barrier$/;

export type Local = NodeOf<'var' | 'let' | 'const' | 'param'>;

/** What an expression is an operand of. */
export type Parent = ExpressionElem | NodeOf<'assign' | 'increment' | 'decrement'>;

/** Each local gets a name of its own, so that added code neither hides nor is hidden by it. */
export const localName = (node: Local): string => `$v${node.start}_${nameOf(node)}`;

/**
 * Prints expressions again, and offers a subclass each load and call. In all printed text, `$`
 * stands for a prefix that the shader does not use.
 */
export abstract class ExpressionRewriter {
  protected readonly program: Program;
  /** Where the pointers in scope point. Their indices are held in `let`s or parameters. */
  protected pointers = new Map<DeclarationElem, Place>();
  readonly #constant = new Map<AbstractElem, boolean>();
  readonly #globals: Set<number>;

  constructor(readonly kernel: Kernel) {
    this.program = kernel.program;
    const { declarations } = this.program;
    this.#globals = new Set(declarations.map((node) => ('start' in node ? node.start : -1)));
  }

  protected abstract callFunction(node: FunctionCallExpression, callee: FnElem): string;

  /** Reads the value at a place. */
  protected load(place: Place, _node: ExpressionElem): string {
    return placeText(place);
  }

  /** Takes the address of a place for a built-in, or for a function that needs a true pointer. */
  protected address(place: Place, _node: ExpressionElem, _builtin?: string): string {
    return `&${placeText(place)}`;
  }

  /** Calls a built-in function or constructs a value. */
  protected callBuiltin(node: FunctionCallExpression, name: string): string {
    if (name === 'arrayLength' && (this.kernel.carrier || this.kernel.trimsPadding)) {
      const place = this.place(node.arguments[0]);
      const { variable } = place;
      // The function keeps the number from turning what uses it into a const-expression.
      if (variable && variable === this.kernel.carrier)
        return `$same(${String(this.kernel.runtimeLength(variable))}u)`;
      return this.#arrayLength(place);
    }
    const values = node.arguments.map((argument) =>
      this.isPointer(argument)
        ? this.address(this.place(argument), argument, name)
        : this.expression(argument, node),
    );
    return `${this.calleeText(node)}(${values.join(', ')})`;
  }

  /** Any expression that is not constant. */
  protected compute(node: ExpressionElem, _parent?: Parent): string {
    if (node.kind === 'parenthesized-expression' && !this.isPointer(node)) {
      return `(${this.expression(node.expression, _parent)})`;
    }
    if (node.kind === 'ref' || innerOf(node)) {
      const place = this.place(node);
      return this.isPointer(node) ? `&${placeText(place)}` : this.load(place, node);
    }
    switch (node.kind) {
      case 'unary-expression':
        return `${node.operator.value} ${this.expression(node.expression, node)}`;
      case 'binary-expression':
        return `${this.expression(node.left, node)} ${node.operator.value} ${this.expression(node.right, node)}`;
      case 'call-expression': {
        const name = calleeOf(node);
        const callee = this.program.declarationOf(name);
        if (callee?.kind === 'fn') return this.callFunction(node, callee);
        return this.callBuiltin(node, callee ? '' : name.originalName);
      }
      default:
        return this.plain(node);
    }
  }

  /** Constants are left alone: they may be abstract, or stand where only a constant may. */
  protected expression(node: ExpressionElem, parent?: Parent): string {
    return this.isConstant(node) ? this.plain(node) : this.compute(node, parent);
  }

  protected place(node: ExpressionElem): Place {
    const inner = innerOf(node);
    if (!inner) return this.#start(node);
    const place = this.place(inner);
    if (node.kind !== 'component-expression' && node.kind !== 'component-member-expression') {
      return place;
    }
    const step: Step =
      node.kind === 'component-expression'
        ? this.#indexStep(place, node.access)
        : { kind: 'member', of: placeType(place), name: node.access.name };
    return { ...place, steps: [...place.steps, step] };
  }

  #start(node: ExpressionElem): Place {
    const baseType = this.program.typeOf(node);
    if (node.kind !== 'ref') {
      return { name: 'the value', base: `(${this.expression(node)})`, baseType, steps: [] };
    }
    const declaration = this.program.declarationOf(node.ident);
    const pointer = declaration && this.pointers.get(declaration);
    if (pointer) return pointer;
    const name = writtenName(node.ident.originalName);
    const text = this.#nameText(node.ident);
    if (baseType.kind === 'ptr') {
      return { name, base: `(*${text})`, baseType: baseType.elem, steps: [] };
    }
    if (declaration?.kind !== 'gvar') return { name, base: text, baseType, steps: [] };
    const base = declaration === this.kernel.carrier ? '$records.carried' : text;
    return { variable: declaration, name, base, baseType, steps: [] };
  }

  #indexStep(place: Place, index: ExpressionElem): Step {
    const of = placeType(place);
    const length = fixedLength(of) ?? (place.variable && this.kernel.runtimeLength(place.variable));
    const value = this.isConstant(index) ? this.program.constant(index) : undefined;
    if (value !== undefined && value >= 0 && value < (length ?? Infinity)) {
      return { kind: 'index', of, length, scalar: 'u32', text: `${value}u`, constant: value };
    }
    const type = this.program.typeOf(index);
    const text = this.expression(index);
    const isBound =
      fixedLength(of) === undefined &&
      of.kind === 'array' &&
      place.variable !== this.kernel.carrier;
    const lengthText = isBound ? this.#arrayLength(place) : undefined;
    const step = { kind: 'index', of, length, lengthText } as const;
    if (type.kind !== 'scalar') return { ...step, scalar: 'u32', text: `u32(${text})` };
    return { ...step, scalar: type.scalar === 'u32' ? 'u32' : 'i32', text };
  }

  #arrayLength(array: Place): string {
    const text = `arrayLength(&${placeText(array)})`;
    const trimmed = this.kernel.trimsPadding ? this.kernel.paddingElements(array.variable) : 0;
    return trimmed > 0 ? `(${text} - ${trimmed}u)` : text;
  }

  protected isPointer(node: ExpressionElem): boolean {
    return this.program.typeOf(node).kind === 'ptr';
  }

  protected isConstant(node: AbstractElem): boolean {
    let known = this.#constant.get(node);
    if (known === undefined) {
      known =
        node.kind === 'ref'
          ? this.#namesConstant(node.ident)
          : childElems(node).every((child) => this.isConstant(child));
      this.#constant.set(node, known);
    }
    return known;
  }

  #namesConstant(name: RefIdent): boolean {
    const kind = this.program.declarationOf(name)?.kind;
    if (kind === undefined) return !RUNTIME_BUILTIN.test(name.originalName);
    return kind === 'const' || kind === 'struct' || kind === 'alias';
  }

  #nameText(name: RefIdent): string {
    const declaration = this.program.declarationOf(name);
    const isLocal = declaration && !this.#globals.has(declaration.start);
    return isLocal ? localName(declaration as Local) : name.originalName;
  }

  /** The text of a constant or a type, with locals under their new names. */
  protected plain(root: ExpressionElem): string {
    const { text } = this.program.shader;
    let printed = '';
    let copied = root.start;
    visitAst(root, (node) => {
      if (node.kind !== 'ref') return;
      printed += text.slice(copied, node.start) + this.#nameText(node.ident);
      copied = node.start + node.ident.originalName.length;
    });
    return printed + text.slice(copied, root.end);
  }

  protected calleeText({ function: callee, templateArgs }: FunctionCallExpression): string {
    const template = templateArgs?.map((argument) => this.plain(argument)).join(', ');
    return this.plain(callee) + (template ? `<${template}>` : '');
  }
}
