import { DTYPES } from '../dtypes';
import { runtimeArray } from '../wgsl/layout';
import { attributeArguments, nameOf } from '../wgsl/parse';
import { writtenText } from '../wgsl/shader';
import { Reaches } from '../wgsl/uses';
import { rowsOf, type Guess, type Operands } from './guess-field';
import type { Reading } from './settle';
import { attempt } from './survey';

type Count = string | number;

const groupsFor = (count: Count, size: Count): Count =>
  size === 1 ? count : `ceil(${count} / ${size})`;

/** Proposes the dispatch from the workgroup size, the output and the ids that the kernel reads. */
export function guessDispatch(
  { survey, entry, ports }: Reading,
  { inputs, outputs }: Operands,
  overrides: Record<string, number>,
): Guess<Count[]> | undefined {
  const { program, gaps, shader, reflection } = survey;
  const fn = program.all('fn').find((each) => nameOf(each) === entry?.name);
  const output = outputs.at(0);
  if (!fn || !output) return undefined;
  const numbers = attempt(() => entry?.workgroupSize(overrides));
  // A name keeps the dispatch right when its value changes.
  const settable = [
    ...Object.keys(shader.macros),
    ...[...gaps, ...reflection.overrides].map(({ name }) => name),
  ];
  const sizes = (attributeArguments(fn, 'workgroup_size') ?? []).map((argument, axis) => {
    const written = writtenText(program.shader, argument);
    return settable.includes(written) ? written : numbers?.[axis];
  });
  if (sizes.includes(undefined)) return undefined;
  const [x, y = 1, z = 1] = sizes as Count[];

  const text = [...new Reaches(program).of(fn).functions]
    .map((each) => program.textOf(each))
    .join('\n');
  const parameter = (builtin: string): string | undefined =>
    new RegExp(`@builtin\\(\\s*${builtin}\\s*\\)\\s*(\\w+)`).exec(text)?.[1];
  const [globalId, groupId] = [parameter('global_invocation_id'), parameter('workgroup_id')];
  const id = globalId ?? groupId;
  if (id === undefined) return { value: [1], reason: 'it reads no id beyond its own workgroup' };

  const cooperates = /\b(workgroupBarrier|workgroupUniformLoad|subgroup[A-Z]\w+)\s*\(/.test(text);
  const isGrid = y !== 1 || (text.includes(`${id}.y`) && !parameter('num_workgroups'));
  if (!isGrid && cooperates && groupId !== undefined) {
    const table = inputs.at(0) ?? output;
    return table.isFlat
      ? undefined
      : { value: [rowsOf(table)], reason: 'one workgroup for each row' };
  }

  const { layout } = ports.find(({ variable }) => variable === output.variable) ?? {};
  const { blockBytes, blockElements } = DTYPES[output.dtype];
  const stride = layout && runtimeArray(layout)?.stride;
  const perItem = Math.max(1, ((stride ?? 0) / blockBytes) * blockElements);
  const items = (count: string): string => (perItem > 1 ? `${count} / ${perItem}` : count);
  const { tensor, shape } = output;
  const reason = `one invocation for each element of ${output.variable}`;
  if (!isGrid || shape.length < 2)
    return { value: [groupsFor(items(`${tensor}.size`), x)], reason };
  const isDeep = shape.length > 2 && (z !== 1 || text.includes(`${id}.z`));
  const axes = [items(`${tensor}.shape[-1]`), isDeep ? `${tensor}.shape[-2]` : rowsOf(output)];
  if (new RegExp(`\\b(row|r|m)\\b[^=;]*=\\s*${id}\\.x`).test(text)) axes.reverse();
  if (isDeep) axes.push(`${tensor}.size / ${tensor}.stride[-3]`);
  return { value: axes.map((count, axis) => groupsFor(count, [x, y, z][axis])), reason };
}
