import type { Key } from '../case/place';
import type { SourceSpec } from '../case/schema/tensor';
import { DTYPES } from '../dtypes';
import { leavesOf, runtimeArray, scalarTypes } from '../wgsl/layout';
import { flowText } from '../yaml/editing';
import type { Draft } from './draft';
import { describeDump, useOf, type Dump, type DumpType } from './dumps';
import { missing, type Line } from './line';
import type { Match, Matches, Port, Side } from './matching';

const MAX_OPTIONS = 200;

function pathOf(draft: Draft, tensor: string, side: Side): Key[] {
  if (side === 'before') return ['tensors', tensor];
  return ['stages', draft.address.stage, 'expect', draft.rowOf(tensor), 'ref'];
}

function sourceOf(draft: Draft, tensor: string, side: Side): SourceSpec | undefined {
  const { tensors = {}, stages } = draft.loaded.spec;
  if (side === 'after') return stages[draft.address.stage].expect?.[draft.rowOf(tensor)]?.ref;
  return Object.hasOwn(tensors, tensor) ? tensors[tensor] : undefined;
}

const isOutput = (source: SourceSpec): boolean =>
  typeof source === 'object' &&
  Object.keys(source).every((key) => key === 'dtype' || key === 'shape');

/** What the case already says. A guess gives way where the user has put its dump elsewhere. */
export function knownMatches(draft: Draft, dumps: Dump[], ports: Port[]): Matches {
  const known: Matches = { before: new Map(), after: new Map() };
  const sides = ports
    .flatMap((port) =>
      (['before', 'after'] as const).map((side) => ({
        port,
        side,
        tensor: draft.tensorOf(port.variable),
      })),
    )
    .filter(({ port, side }) => side === 'before' || port.writes);
  const isGuess = ({ tensor = '', side }: (typeof sides)[number]): number =>
    Number(draft.isGuess(pathOf(draft, tensor, side)));
  const taken = new Set<Dump>();
  for (const each of sides.toSorted((a, b) => isGuess(a) - isGuess(b))) {
    const { port, side, tensor } = each;
    const source = tensor === undefined ? {} : sourceOf(draft, tensor, side);
    if (source === undefined || (tensor !== undefined && port.writes && isOutput(source))) continue;
    const dump = dumps.find(
      ({ reference }) => reference === (typeof source === 'string' ? source : source.from),
    );
    if (dump && taken.has(dump) && isGuess(each)) continue;
    if (dump) taken.add(dump);
    const use = dump && useOf(dump, port.layout, side === 'after');
    const isAsProposed = use && (isGuess(each) || flowText(use.source) === flowText(source));
    const type = (side === 'before' && tensor !== undefined && draft.typeOf(tensor)) || use?.type;
    const asWritten = dump && type ? { dump, source, type } : null;
    const match = isAsProposed ? use : asWritten;
    known[side].set(port.variable, match && { ...match, by: 'case' });
  }
  return known;
}

function proposalOf({ source, by, doubt, contest }: Match): Pick<Line, 'value' | 'note'> {
  const reasons = [
    by === 'name' || by === 'case' ? [] : `matched by ${by}`,
    doubt ?? [],
    contest ?? [],
  ].flat();
  return { value: source, note: reasons.join('; ') || undefined };
}

/** The type of a binding that has no contents before the kernel runs. */
function outputProposal(
  { layout, reads }: Port,
  after?: Match | null,
  like?: DumpType,
): Pick<Line, 'value' | 'note'> {
  const dtype = layout ? scalarTypes(layout)[0] : 'f32';
  const fixed =
    layout && !runtimeArray(layout) ? [layout.size / DTYPES[dtype].blockBytes] : undefined;
  const type = after?.type ?? { dtype, shape: fixed ?? like?.shape };
  if (!type.shape) return missing('its type, such as { dtype: f32, shape: [4, 64] }');
  const value = { dtype: type.dtype, shape: type.shape };
  if (layout && leavesOf(layout).some((leaf) => leaf.kind === 'scalar' && leaf.atomic))
    return { value: { ...value, fill: 0 }, note: 'atomics start from zero' };
  if (reads) return { value, note: 'the kernel also reads it, but needs no earlier contents' };
  return { value, note: after || fixed ? undefined : 'the shape of the first input' };
}

/** A line for each tensor that is bound, and one for the reference of each that is stored to. */
export function tensorLines(draft: Draft, dumps: Dump[], ports: Port[], matches: Matches): Line[] {
  const hasInput = ports.some(({ writes, byNameOnly }) => !writes && !byNameOnly);
  const firstInput = ports.map(({ variable }) => matches.before.get(variable)?.type).find(Boolean);
  const rows = draft.loaded.spec.stages.flatMap(({ expect = {} }) => Object.values(expect));
  const checksAnything = matches.after.size > 0 || rows.some((row) => Object.keys(row).length > 0);
  return ports.flatMap((port): Line[] => {
    const { variable, layout, reads, writes, byNameOnly } = port;
    const tensor = draft.tensorOf(variable);
    if (tensor === undefined || (byNameOnly && !matches.before.has(variable))) return [];
    const [before, after] = [matches.before.get(variable), matches.after.get(variable)];
    const line = (side: Side, about: string): Line => ({
      path: pathOf(draft, tensor, side),
      section: 'Tensors',
      label: variable,
      about,
      tensor: side === 'before' ? tensor : undefined,
      options: dumps.slice(0, MAX_OPTIONS).map((dump) => ({
        label: describeDump(dump),
        text: flowText(useOf(dump, layout, side === 'after')?.source ?? dump.reference),
      })),
    });
    const isAtomic = layout?.text.includes('atomic');
    const needsContents = !writes || (reads && !hasInput && !isAtomic);
    const contents = (): Pick<Line, 'value' | 'note'> => {
      if (before !== undefined) return before ? proposalOf(before) : {};
      if (!needsContents) return outputProposal(port, after, firstInput);
      return missing(`a dump of ${layout?.text ?? 'it'}, or { shape: [4, 64], random: normal }`);
    };
    if (!writes) return [{ ...line('before', 'input'), ...contents() }];
    const reference = (): Pick<Line, 'value' | 'note'> => {
      if (after !== undefined) return after ? proposalOf(after) : {};
      const isDeclared = sourceOf(draft, tensor, 'before') !== undefined;
      const isAsked = draft.yaml.source(pathOf(draft, tensor, 'after')) !== undefined;
      if (checksAnything && isDeclared && !isAsked) return {};
      return missing('a dump of what it must hold, or { shader: other.wgsl }');
    };
    const checked = { ...line('after', 'reference'), ...reference() };
    if (checksAnything && after === undefined) {
      checked.isOptional = true;
      checked.options?.push({ label: 'None: it is scratch', text: '' });
    }
    return [
      {
        ...line('before', before === undefined && !needsContents ? 'output' : 'before'),
        ...contents(),
      },
      checked,
    ];
  });
}
