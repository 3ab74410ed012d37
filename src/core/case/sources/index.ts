import { poisonValue, type Value } from '../graph';
import type { Place } from '../place';
import type { SourceFields, SourceSpec } from '../schema/tensor';
import { declaredType, type SourceContext, type SourceSite } from './context';
import { formulaValue } from './formula';
import { filledValue, listedValue, maskValue } from './generated';
import { moduleValue } from './module';
import { randomValue } from './random';
import { namedValue } from './stored';
import { joined, transformed } from './transforms';

export type { SourceContext } from './context';

type Field = keyof SourceFields;

const TYPE: Field[] = ['dtype', 'shape'];
const TRANSFORMS: Field[] = [
  'rows',
  'slice',
  'reshape',
  'permute',
  'pad',
  'padWith',
  'cast',
  'reinterpret',
];

function concatValue(site: SourceSite): Value {
  const parts = (site.fields.concat ?? []).map((part, index) =>
    resolveSource(site.name, part, site.place.at('concat', index), { ...site, target: undefined }),
  );
  return joined(parts, site);
}

/** Each way to give a tensor contents, with the further keys that it takes. */
const ORIGINS: { key: Field; takes: Field[]; make: (site: SourceSite) => Value }[] = [
  { key: 'from', takes: [...TYPE, 'offset'], make: namedValue },
  { key: 'values', takes: TYPE, make: listedValue },
  { key: 'fill', takes: TYPE, make: filledValue },
  { key: 'formula', takes: TYPE, make: formulaValue },
  { key: 'random', takes: [...TYPE, 'seed', 'range', 'scale', 'maskedWhere'], make: randomValue },
  { key: 'mask', takes: [...TYPE, 'masked'], make: maskValue },
  { key: 'concat', takes: ['axis'], make: concatValue },
  { key: 'module', takes: [...TYPE, 'inputs', 'with'], make: moduleValue },
];

/** A key that would have no effect is an error, since its author expects one. */
export function refuseOtherKeys(
  fields: object,
  allowed: readonly string[],
  beside: string,
  place: Place,
): void {
  const stray = Object.keys(fields).find((key) => !allowed.includes(key));
  if (stray !== undefined) throw place.at(stray).error({ problem: `it has no meaning ${beside}` });
}

export const asFields = (spec: SourceSpec): SourceFields =>
  typeof spec === 'string' ? { from: spec } : spec;

export const hasContents = (spec: SourceSpec): boolean =>
  ORIGINS.some(({ key }) => key in asFields(spec));

/** The same tensor, with its contents taken from `file` instead. */
export function takenFrom(file: string, fields: SourceFields): SourceFields {
  const origin = ORIGINS.find(({ key }) => key in fields && key !== 'from');
  const dropped = origin ? [origin.key, ...origin.takes].filter((key) => !TYPE.includes(key)) : [];
  const kept = Object.entries(fields).filter(([key]) => !dropped.includes(key as Field));
  return { ...Object.fromEntries(kept), from: file };
}

/** A source that names no contents is an output, and holds poison. */
export function resolveSource(
  name: string,
  spec: SourceSpec,
  place: Place,
  context: SourceContext,
): Value {
  const fields = asFields(spec);
  const site = { ...context, name, fields, place };
  const origin = ORIGINS.find(({ key }) => key in fields);
  if (!origin) {
    if (context.target)
      throw place.error({ expected: `one of ${ORIGINS.map(({ key }) => key).join(', ')}` });
    refuseOtherKeys(fields, TYPE, 'for an output, which has no contents', place);
    return poisonValue(declaredType(site));
  }
  refuseOtherKeys(
    fields,
    [origin.key, ...origin.takes, ...TRANSFORMS],
    `beside "${origin.key}"`,
    place,
  );
  return { ...transformed(origin.make(site), site), name };
}
