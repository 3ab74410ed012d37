import { visitAst, type DeclarationElem, type FnElem, type GlobalVarElem } from 'wesl/core';
import { contentKey, type Kernel } from '../case/graph';
import type { Pin } from '../protocol/pins';
import { CommentBlanker } from '../wgsl/comments';
import { layoutOf, roundUp, type TypeLayout } from '../wgsl/layout';
import { nameOf, parse, type NodeOf, type Program } from '../wgsl/parse';
import { reflect, workgroupSizeOf, type BindingInfo } from '../wgsl/reflect';
import { spaceOf } from '../wgsl/rewrite/kernel';

/** WebGPU counts each workgroup variable rounded up to this. */
const WORKGROUP_GRAIN_BYTES = 16;

export type EntryPoint = Pick<Kernel, 'shader' | 'entry' | 'overrides'>;

/** The entry point, and every declaration of the module that it leads to. */
function reached(program: Program, entry: FnElem): Set<DeclarationElem> {
  const globals = new Set<unknown>(program.declarations);
  const found = new Set<DeclarationElem>([entry]);
  for (const declaration of found) {
    visitAst(declaration, (node) => {
      const name = node.kind === 'ref' ? node.ident : node.kind === 'type' && node.name;
      const target = name && program.declarationOf(name);
      if (target && globals.has(target)) found.add(target);
    });
  }
  return found;
}

/** Formatters add and remove the last comma of a list, and the semicolon after a struct. */
function tokensOf(program: Program, { start, end, attributes = [] }: DeclarationElem): string {
  const blanker = new CommentBlanker();
  const text = program.textOf({ start: Math.min(start, attributes.at(0)?.start ?? start), end });
  const code = text.split('\n').map((line) => blanker.blank(line));
  const tokens = code.join('\n').match(/\p{XID_Continue}+|\S/gu) ?? [];
  return tokens.join(' ').replace(/, (?=[)}>])|(?<=\}) ;/g, '');
}

const holdsArray = (layout: TypeLayout): boolean =>
  layout.kind === 'array' ||
  (layout.kind === 'struct' && layout.members.some(({ type }) => holdsArray(type)));

function privateVariables(declarations: Iterable<DeclarationElem>): NodeOf<'var' | 'gvar'>[] {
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
  const declarations = [...reached(written, main)];
  const layout = (variable: NodeOf<'var' | 'gvar'>): TypeLayout =>
    layoutOf(sized, sized.typeOfDeclared(variable));
  const globals = declarations.filter((node): node is GlobalVarElem => node.kind === 'gvar');
  const { bindings: declared, features } = reflect(shader);
  const bindings = declared
    .filter(({ name }) => globals.some((node) => nameOf(node) === name))
    .sort((a, b) => a.group - b.group || a.binding - b.binding);
  const pin = {
    code: contentKey(declarations.map((node) => tokensOf(written, node)).sort()),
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
