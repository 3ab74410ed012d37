import type { DeclarationElem } from 'wesl/core';
import type { Fault } from '../../protocol/mutate';
import { nameOf, parse } from '../parse';
import { positionIn, writtenExactly, writtenRange, type Range, type Shader } from '../shader';
import { Reaches } from '../uses';
import { isSize, isUnread, onlyClears } from './equivalence';
import { expressionFaults } from './expressions';
import { loopFaults } from './loops';
import type { Proposal } from './proposal';
import { statementFaults } from './statements';
import { childrenOf, descendants, Tree, type Node } from './tree';

type Owner = Extract<DeclarationElem, { kind: 'fn' | 'const' }>;

function* proposalsIn(tree: Tree, node: Node): Generator<Proposal> {
  if (/^(type|typeDecl|attribute|assert|param)$/.test(node.kind)) return;
  if (node.kind === 'assign' && node.lhs.kind === 'phony' && node.rhs.kind !== 'call-expression')
    return;
  if (node.kind === 'const' && isSize(tree, node)) return;
  if ((node.kind === 'let' || node.kind === 'var' || node.kind === 'const') && isUnread(tree, node))
    return;
  if (onlyClears(tree, node)) {
    for (const { rhs } of descendants(node, 'assign')) yield* proposalsIn(tree, rhs);
    return;
  }
  yield* statementFaults(tree, node);
  yield* expressionFaults(tree, node);
  if (node.kind === 'for') yield* loopFaults(tree, node);
  const children =
    node.kind === 'switch-clause'
      ? [node.body]
      : node.kind === 'call-expression'
        ? node.arguments
        : childrenOf(node);
  for (const child of children) yield* proposalsIn(tree, child);
}

/** The functions that the entry point reaches, and the constants that those name. */
function ownersOf(tree: Tree, entry: string): Set<Owner> {
  const { program } = tree;
  const main = program.all('fn').filter((fn) => nameOf(fn) === entry);
  const owners = new Set<Owner>(main.flatMap((fn) => [...new Reaches(program).of(fn).functions]));
  for (const owner of owners) {
    for (const name of descendants(owner, 'ref')) {
      const declaration = tree.declarationOf(name);
      if (declaration?.kind === 'const' && !tree.user(declaration)) owners.add(declaration);
    }
  }
  return owners;
}

export const oneLine = (text: string): string =>
  text
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ')
    .trim();

const lineBreaks = (text: string): number => text.split('\n').length - 1;

/** None where the text comes from a macro or crosses a directive, and so cannot be edited in place. */
function asWritten(shader: Shader, owner: Owner, proposal: Proposal): Fault | undefined {
  const at = writtenExactly(shader, proposal.at);
  if (!at) return undefined;
  const { source, start, end } = at;
  const slice = (range: Range): string => source.text.slice(range.start, range.end);
  const parts = proposal.code.map((part) => {
    if (typeof part === 'string') return part;
    const kept = writtenExactly(shader, part);
    return kept?.source === source ? slice(kept) : undefined;
  });
  if (parts.includes(undefined) || /\n\s*#/.test(slice(at))) return undefined;
  const text = parts.join('');
  const around = proposal.within && writtenExactly(shader, proposal.within);
  const quoted = around?.source === source ? around : at;
  const replace = oneLine(slice(quoted));
  const changed = oneLine(
    slice({ start: quoted.start, end: start }) + text + slice({ start: end, end: quoted.end }),
  );
  if (changed === replace) return undefined;
  const earlier = slice({ start: writtenRange(shader, owner)?.start ?? 0, end: quoted.start });
  const dropped = proposal.dropped && writtenRange(shader, proposal.dropped);
  // Later lines keep their numbers, so that findings and waivers still name them.
  const padding = '\n'.repeat(Math.max(0, lineBreaks(slice(at)) - lineBreaks(text)));
  return {
    ...positionIn(source, start),
    operator: proposal.operator,
    description: changed === '' ? `drop ${replace}` : `${replace} → ${changed}`,
    in: nameOf(owner),
    replace,
    with: changed,
    occurrence: oneLine(earlier).split(replace).length,
    edit: { start, end, text: text + padding },
    dropped: dropped && { start: dropped.start, end: dropped.end },
  };
}

/** Small faults in the code that one entry point reaches, as edits to the files as written. */
export function faultsOf(shader: Shader, entry: string): Fault[] {
  const tree = new Tree(parse(shader));
  return [...ownersOf(tree, entry)].flatMap((owner) =>
    [...proposalsIn(tree, owner)].flatMap((proposal) => asWritten(shader, owner, proposal) ?? []),
  );
}
