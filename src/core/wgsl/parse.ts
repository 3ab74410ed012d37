import {
  bindIdents,
  evalConstExpr,
  firstError,
  isAbstract,
  parseSrcModule,
  RecordResolver,
  refDecl,
  typeOfDecl,
  typeOfExpr,
  WeslParseError,
  type AbstractElem,
  type DeclarationElem,
  type DeclIdent,
  type ExpressionElem,
  type FunctionCallExpression,
  type HasAttributes,
  type RefIdent,
  type Type,
  type TypeContext,
} from 'wesl/core';
import { KernelscopeError } from '../errors';
import { rebindLocals } from './scopes';
import { locate, type Shader } from './shader';

/**
 * The parser could not follow the text. That is no verdict on the shader: where the device
 * rejects it too, the device's message is the better one.
 */
export class ParserLimit extends KernelscopeError {
  constructor(shader: Shader, offset: number, problem: string) {
    const message = `Kernelscope cannot read this WGSL: ${problem.replace(/\.$/, '')}.`;
    super({ kind: 'compile', message, ...locate(shader, offset) });
  }
}

export type NodeOf<Kind extends AbstractElem['kind']> = Extract<AbstractElem, { kind: Kind }>;

/** A shader's tree, with what its names refer to and the types of its expressions. */
export class Program {
  constructor(
    readonly shader: Shader,
    readonly declarations: readonly AbstractElem[],
    readonly context: TypeContext,
    /** Names that nothing declares: undefined macros, slips, and the built-ins of extensions. */
    readonly unbound: readonly { name: string; offset: number }[],
  ) {}

  all<Kind extends AbstractElem['kind']>(kind: Kind): NodeOf<Kind>[] {
    return this.declarations.filter((node): node is NodeOf<Kind> => node.kind === kind);
  }

  /** What a name refers to. Built-ins have no declaration. */
  declarationOf(name: RefIdent): DeclarationElem | undefined {
    return refDecl(name, this.context.bindings)?.declElem;
  }

  typeOf(expression: ExpressionElem): Type {
    return typeOfExpr(expression, this.context);
  }

  typeOfDeclared({ name }: NodeOf<'gvar' | 'var' | 'let' | 'const' | 'override' | 'param'>): Type {
    return typeOfDecl(name.decl.ident, this.context);
  }

  /** The value of a scalar const-expression. */
  constant(expression: ExpressionElem): number | undefined {
    const value = evalConstExpr(expression, this.context);
    return value?.kind === 'scalar' ? Number(value.value) : undefined;
  }

  /** The arguments of an attribute, which must be constant. */
  attributeValues(node: HasAttributes, name: string): number[] | undefined {
    return attributeArguments(node, name)?.map((argument) => {
      const value = this.constant(argument);
      if (value !== undefined) return value;
      const text = this.textOf(argument);
      throw new ParserLimit(this.shader, argument.start, `"${text}" in @${name} has no value`);
    });
  }

  textOf({ start, end }: { start: number; end: number }): string {
    return this.shader.text.slice(start, end);
  }

  /** The same tree with overrides, by name, as constants: sizes and array counts then evaluate. */
  withOverrides(values: Record<string, number>): Program {
    const standIns = new Map<DeclIdent | 'std', DeclIdent>();
    for (const override of this.all('override')) {
      const { ident } = override.name.decl;
      const init = Object.hasOwn(values, ident.originalName)
        ? literal(values[ident.originalName], this.typeOfDeclared(override), override.start)
        : override.init;
      standIns.set(ident, { ...ident, declElem: { ...override, kind: 'const', init } });
    }
    const { bindings } = this.context;
    const refersTo = new Map(
      [...bindings.refersTo].map(([name, target]) => [name, standIns.get(target) ?? target]),
    );
    const fresh = { ...bindings, refersTo, expressionTypes: new Map(), declTypes: new Map() };
    return new Program(this.shader, this.declarations, { bindings: fresh }, this.unbound);
  }
}

function literal(value: number, type: Type, start: number): ExpressionElem {
  const scalar = type.kind === 'scalar' && !isAbstract(type) ? type.scalar : 'i32';
  const suffix = scalar === 'f16' ? 'h' : scalar[0];
  const digits = suffix === 'i' || suffix === 'u' ? BigInt(Math.trunc(value)) : value;
  const text = scalar === 'bool' ? String(value !== 0) : `${digits}${suffix}`;
  return { kind: 'literal', value: text, start, end: start };
}

export function attributeArguments(
  node: HasAttributes,
  name: string,
): ExpressionElem[] | undefined {
  for (const { attribute } of node.attributes ?? []) {
    if (attribute.kind !== '@attribute' || attribute.name !== name) continue;
    return (attribute.params ?? []).map(({ expression }) => expression);
  }
  return undefined;
}

export const calleeOf = ({ function: callee }: FunctionCallExpression): RefIdent =>
  callee.kind === 'type' ? callee.name : callee.ident;

export function nameOf({ name }: Exclude<DeclarationElem, { kind: 'do' }>): string {
  return (name.kind === 'typeDecl' ? name.decl : name).ident.originalName;
}

function parseAnew(shader: Shader): Program {
  try {
    const source = { modulePath: 'package::main', debugFilePath: 'main', src: shader.text };
    const rootAst = parseSrcModule(source, { keepComments: false });
    const error = firstError(rootAst.diagnostics);
    if (error) throw new ParserLimit(shader, error.start, error.message);
    const resolver = new RecordResolver({});
    const { bindings, unbound = [] } = bindIdents({ rootAst, resolver, accumulateUnbound: true });
    rebindLocals(rootAst.moduleElem.decls, bindings);
    const names = unbound.map(({ path, start }) => ({ name: path.join('::'), offset: start }));
    return new Program(shader, rootAst.moduleElem.decls, { bindings }, names);
  } catch (error) {
    if (error instanceof ParserLimit || !(error instanceof Error)) throw error;
    const offset = error instanceof WeslParseError ? error.span[0] : 0;
    const cause = error.cause instanceof Error ? error.cause : error;
    throw new ParserLimit(shader, offset, cause.message);
  }
}

const programs = new WeakMap<Shader, Program>();

/** Parses a shader once, however many parts ask. Throws `ParserLimit`. */
export function parse(shader: Shader): Program {
  const program = programs.get(shader) ?? parseAnew(shader);
  programs.set(shader, program);
  return program;
}
