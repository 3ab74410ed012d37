import { childElems, type AbstractElem } from 'wesl/core';
import type { Kernel } from '../../case/graph';
import { calleeOf, nameOf, parse, type NodeOf, type Program } from '../../wgsl/parse';
import { Reaches } from '../../wgsl/uses';

export const nodesUnder = (node: AbstractElem): AbstractElem[] => [
  node,
  ...childElems(node).flatMap(nodesUnder),
];

/** What a kernel's entry point reaches, in the order of the text. */
export class KernelTree {
  readonly program: Program;
  readonly nodes: AbstractElem[];

  constructor({ shader, entry, overrides }: Kernel) {
    this.program = parse(shader).withOverrides(overrides);
    const reaches = new Reaches(this.program);
    const reached = this.program
      .all('fn')
      .filter((fn) => nameOf(fn) === entry)
      .flatMap((fn) => [...reaches.of(fn).functions]);
    this.nodes = reached.sort((a, b) => a.start - b.start).flatMap(nodesUnder);
  }

  all<Kind extends AbstractElem['kind']>(kind: Kind): NodeOf<Kind>[] {
    return this.nodes.filter((node): node is NodeOf<Kind> => node.kind === kind);
  }

  /** Calls of built-in functions whose names fit. */
  calls(name: RegExp): NodeOf<'call-expression'>[] {
    return this.all('call-expression').filter((call) => {
      const callee = calleeOf(call);
      return name.test(callee.originalName) && !this.program.declarationOf(callee);
    });
  }
}
