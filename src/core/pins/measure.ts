import { visitAst, type AbstractElem, type DeclarationElem, type GlobalVarElem } from 'wesl/core';
import { contentKey, type Kernel } from '../case/graph';
import type { Pin } from '../protocol/pins';
import { CommentBlanker } from '../wgsl/comments';
import { layoutOf, roundUp, type TypeLayout } from '../wgsl/layout';
import { nameOf, parse, type NodeOf, type Program } from '../wgsl/parse';
import { FEATURES, reflect, workgroupSizeOf, type BindingInfo } from '../wgsl/reflect';
import { spaceOf } from '../wgsl/rewrite/kernel';

/** WebGPU counts each workgroup variable rounded up to this. */
const WORKGROUP_GRAIN_BYTES = 16;

export type EntryPoint = Pick<Kernel, 'shader' | 'entry' | 'overrides'>;

/** The declarations of the module that `root` names. */
function namedBy(program: Program, root: AbstractElem): DeclarationElem[] {
  const named: DeclarationElem[] = [];
  visitAst(root, (node) => {
    // To the parser's walk an attribute is a leaf.
    if (node.kind === 'attribute' && node.attribute.kind === '@attribute')
      named.push(...(node.attribute.params ?? []).flatMap((param) => namedBy(program, param)));
    const name = node.kind === 'ref' ? node.ident : node.kind === 'type' && node.name;
    const target = name && program.declarationOf(name);
    if (target && program.declarations.includes(target)) named.push(target);
  });
  return named;
}

/** The roots, and every declaration of the module that they lead to. */
function reached(program: Program, roots: readonly AbstractElem[]): Set<AbstractElem> {
  const found = new Set(roots);
  for (const node of found) for (const target of namedBy(program, node)) found.add(target);
  return found;
}

/** What no name leads to, yet decides whether and how these declarations compile. */
function conditionsOn(program: Program, declarations: ReadonlySet<AbstractElem>): AbstractElem[] {
  const assertions = program
    .all('assert')
    .filter((node) => [...reached(program, [node])].some((named) => declarations.has(named)));
  // `features` pins the extensions that it knows.
  const directives = program
    .all('directive')
    .filter(
      ({ directive }) =>
        directive.kind !== 'enable' || directive.extensions.some(({ name }) => !FEATURES.has(name)),
    );
  return [...assertions, ...directives];
}

/** Formatters add and remove the last comma of a list, and the semicolon after a struct. */
function tokensOf(program: Program, node: AbstractElem): string {
  if (node.kind === 'synthetic') return node.text;
  const { start, end } = node;
  const attributes = ('attributes' in node ? node.attributes : undefined) ?? [];
  const blanker = new CommentBlanker();
  const text = program.textOf({ start: Math.min(start, attributes.at(0)?.start ?? start), end });
  const code = text.split('\n').map((line) => blanker.blank(line));
  const tokens = code.join('\n').match(/\p{XID_Continue}+|\S/gu) ?? [];
  return tokens.join(' ').replace(/, (?=[)}>])|(?<=\}) ;/g, '');
}

const holdsArray = (layout: TypeLayout): boolean =>
  layout.kind === 'array' ||
  (layout.kind === 'struct' && layout.members.some(({ type }) => holdsArray(type)));

function privateVariables(declarations: Iterable<AbstractElem>): NodeOf<'var' | 'gvar'>[] {
  const variables: NodeOf<'var' | 'gvar'>[] = [];
  for (const declaration of declarations) {
    visitAst(declaration, (node) => {
      if (node.kind === 'var' || (node.kind === 'gvar' && spaceOf(node) === 'private'))
        variables.push(node);
    });
  }
  return variables;
}

const bindingText = ({ group, binding, space, access, name, type }: BindingInfo): string =>
  `${group}.${binding} ${space === 'storage' ? `storage ${access}` : space} ${name}: ${type.text}`;

export function measure({ shader, entry, overrides }: EntryPoint): {
  pin: Pin;
  bindings: BindingInfo[];
} {
  const written = parse(shader);
  const sized = written.withOverrides(overrides);
  const [main] = written.all('fn').filter((fn) => nameOf(fn) === entry);
  const used = reached(written, [main]);
  const declarations = [...used];
  const code = [...reached(written, [main, ...conditionsOn(written, used)])];
  const layout = (variable: NodeOf<'var' | 'gvar'>): TypeLayout =>
    layoutOf(sized, sized.typeOfDeclared(variable));
  const globals = declarations.filter((node): node is GlobalVarElem => node.kind === 'gvar');
  const { bindings: declared, features } = reflect(shader);
  const bindings = declared
    .filter(({ name }) => globals.some((node) => nameOf(node) === name))
    .sort((a, b) => a.group - b.group || a.binding - b.binding);
  const pin = {
    code: contentKey(code.map((node) => tokensOf(written, node)).sort()),
    workgroupSize: workgroupSizeOf(sized, main),
    workgroupBytes: globals
      .filter((node) => spaceOf(node) === 'workgroup')
      .reduce((sum, node) => sum + roundUp(layout(node).size, WORKGROUP_GRAIN_BYTES), 0),
    privateArrayBytes: privateVariables(declarations)
      .map(layout)
      .filter(holdsArray)
      .reduce((sum, { size }) => sum + size, 0),
    bindings: bindings.map(bindingText),
    features: features.toSorted(),
  };
  return { pin, bindings };
}
