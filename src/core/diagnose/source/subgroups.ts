import type { ExpressionElem } from 'wesl/core';
import type { Kernel } from '../../case/graph';
import { nameOf } from '../../wgsl/parse';
import { locate, writtenText, type Position, type Range } from '../../wgsl/shader';
import { innerOf } from '../../wgsl/uses';
import { isPowerOfTwo } from '../sizes';
import { KernelTree, nodesUnder } from './tree';

const WHOLE_SUBGROUP =
  /^subgroup((Inclusive|Exclusive)?(Add|Mul)|Min|Max|And|Or|Xor|All|Any|Ballot|Elect|BroadcastFirst)$/;
const BY_LANE = /^subgroup(Shuffle(Xor|Up|Down)?|Broadcast)$/;
const WIDTH_NAME =
  /^(?!.*(min|max|num|per|count))(subgroup|warp|wave(front)?|simd|sg)_?(size|width)?$/i;
const INVOCATION_IDS = ['local_invocation_index', 'local_invocation_id', 'global_invocation_id'];

/** The widths that WebGPU allows. */
const isWidth = (value: number): boolean => isPowerOfTwo(value) && value >= 4 && value <= 128;

interface Clue {
  width: number;
  node: Range;
  evidence: string;
}

class SubgroupCode extends KernelTree {
  readonly spansSubgroup = this.calls(WHOLE_SUBGROUP).length > 0;

  /** A constant, also behind a `let`. */
  constantOf(expression: ExpressionElem): number {
    const declaration = expression.kind === 'ref' && this.program.declarationOf(expression.ident);
    if (declaration && declaration.kind === 'let' && declaration.init)
      return this.constantOf(declaration.init);
    return this.program.constant(expression) ?? NaN;
  }

  /** The built-in input that an expression is, through `let`, members and components. */
  builtinOf(expression: ExpressionElem): string | undefined {
    const inner = innerOf(expression);
    const holder = inner && this.program.typeOf(inner);
    const member = expression.kind === 'component-member-expression' && expression.access.name;
    const declaration =
      holder?.kind === 'struct'
        ? holder.structElem?.members.find(({ name }) => name.name === member)
        : expression.kind === 'ref'
          ? this.program.declarationOf(expression.ident)
          : undefined;
    if (!declaration) return inner && this.builtinOf(inner);
    if (declaration.kind === 'let') return declaration.init && this.builtinOf(declaration.init);
    return declaration.attributes
      ?.flatMap(({ attribute }) => (attribute.kind === '@builtin' ? attribute.param.name : []))
      .at(0);
  }

  uses(builtin: string): boolean {
    return [...this.all('ref'), ...this.all('component-member-expression')].some(
      (node) => this.builtinOf(node) === builtin,
    );
  }

  quote(node: Range): string {
    return `"${writtenText(this.program.shader, node)}"`;
  }
}

/** `if (size != 32u)`. */
function demandedWidths(code: SubgroupCode): Clue[] {
  return code.all('if').flatMap(({ condition, body }) => {
    const node = innerOf(condition) ?? condition;
    if (node.kind !== 'binary-expression' || node.operator.value !== '!=') return [];
    const width = code.builtinOf(node.left) === 'subgroup_size' ? code.constantOf(node.right) : NaN;
    const givesUp = nodesUnder(body).some(({ kind }) => kind === 'return');
    return givesUp ? { width, node, evidence: `it returns where ${code.quote(node)}` } : [];
  });
}

/** `const WARP_SIZE = 32u`. */
function namedWidths(code: SubgroupCode): Clue[] {
  return code.all('ref').flatMap((use) => {
    const [name, width] = [writtenText(code.program.shader, use), code.constantOf(use)];
    const declaration = code.program.declarationOf(use.ident);
    const isNamed =
      declaration && declaration.kind !== 'do' && WIDTH_NAME.test(nameOf(declaration));
    return isNamed ? { width, node: declaration, evidence: `${name} is ${width}` } : [];
  });
}

/** `index / 32u`, `index & 31u` and their like. */
function splitIndices(code: SubgroupCode): Clue[] {
  return code.all('binary-expression').flatMap((node) => {
    if (!INVOCATION_IDS.includes(code.builtinOf(node.left) ?? '')) return [];
    const value = code.constantOf(node.right);
    const widths: Partial<Record<string, number>> = {
      '/': value,
      '%': value,
      '>>': 2 ** value,
      '&': value + 1,
    };
    const evidence = `${code.quote(node)} splits the workgroup by that width`;
    return { width: widths[node.operator.value] ?? NaN, node, evidence };
  });
}

/** The highest lane that an argument names: a constant, or the counter of a loop with constant bounds. */
function highestLane(code: SubgroupCode, lane: ExpressionElem): number {
  const counter = lane.kind === 'ref' && code.program.declarationOf(lane.ident);
  if (!counter || counter.kind !== 'var' || !counter.init) return code.constantOf(lane);
  const { condition } = code.all('for').find(({ init }) => init === counter) ?? {};
  if (condition?.kind !== 'binary-expression' || !condition.operator.value.startsWith('<'))
    return code.constantOf(counter.init);
  return code.constantOf(condition.right) - Number(condition.operator.value === '<');
}

function distantLanes(code: SubgroupCode): Clue[] {
  const clues = code.calls(BY_LANE).map((node) => {
    const width = 2 ** Math.ceil(Math.log2(highestLane(code, node.arguments[1]) + 1));
    return { width, node, evidence: `${code.quote(node)} reaches that far` };
  });
  return clues
    .filter(({ width }) => isWidth(width))
    .sort((a, b) => b.width - a.width)
    .slice(0, 1);
}

/** With no memory to meet in, a reduction covers the workgroup only if that is one subgroup. */
function loneSubgroup(code: SubgroupCode, { workgroupSize: [x, y, z] }: Kernel): Clue[] {
  const combines =
    code.calls(/^(atomic|workgroupUniformLoad)/).length > 0 ||
    /\b(workgroup|storage)Barrier\b/.test(code.program.shader.text);
  if (combines || code.uses('subgroup_id') || code.uses('num_subgroups')) return [];
  const evidence = (node: Range): string => `${code.quote(node)} has to span the whole workgroup`;
  return code
    .calls(WHOLE_SUBGROUP)
    .map((node) => ({ width: x * y * z, node, evidence: evidence(node) }));
}

interface Assumption {
  width: number;
  evidence: string;
  position: Position;
}

/** A subgroup width that a kernel's text takes for granted, and that the adapter does not promise. */
export function assumedWidth(
  kernel: Kernel,
  [min, max]: readonly [number, number],
): Assumption | undefined {
  const code = new SubgroupCode(kernel);
  if (code.calls(/^subgroup/).length === 0) return undefined;
  // Shuffles within a narrower group work in any wider subgroup. A sum over the subgroup does not.
  const isTooWide = ({ width }: Clue): boolean => width > min;
  const isOther = ({ width }: Clue): boolean => width !== min || width !== max;
  const adapts = code.uses('subgroup_size');
  const clues = [
    ...demandedWidths(code).filter(isOther),
    ...(adapts
      ? []
      : [
          ...[...namedWidths(code), ...splitIndices(code)].filter(
            code.spansSubgroup ? isOther : isTooWide,
          ),
          ...[...distantLanes(code), ...loneSubgroup(code, kernel)].filter(isTooWide),
        ]),
  ];
  const clue = clues.find(({ width }) => isWidth(width));
  return clue && { ...clue, position: locate(kernel.shader, clue.node.start) };
}
