import type { Dtype } from '../dtypes';
import { suggestName } from '../nearest-name';
import type { Limits } from '../protocol/limits';
import { byteLength, elementCount } from '../tensor/tensor';
import { isCondition } from './condition';
import { poisonValue, type Value } from './graph';
import type { Place, Quantity } from './place';
import {
  boundTensors,
  inheritsDispatch,
  partOf,
  referenceContext,
  resolveReference,
  type ReferenceSite,
  type Target,
} from './references';
import { resolveRegion, type Region } from './region';
import { limitFields, type ExpectationSpec, type ReferenceSpec } from './schema/stage';
import { refuseOtherKeys, resolveSource } from './sources';
import { Formula } from './sources/formula';
import { sliced } from './sources/transforms';
import { moments, readTensor, type StageRun } from './stage';
import type { Slot } from './tensor-table';

export interface Reference {
  /** Set where it is one of several. */
  label?: string;
  value: Value;
  /** Set for an arm, or a reference kernel that has no workgroups of its own. */
  inheritsDispatch?: boolean;
}

export type Test =
  | { kind: 'matches'; references: Reference[]; limits: Limits; nanAt: Region[]; magnitude?: Value }
  | { kind: 'differs'; other: Value; by: number }
  | { kind: 'holds'; text: string }
  | { kind: 'untouched'; before: Value }
  | { kind: 'guard'; mayBeEmpty?: boolean };

/** A tensor that must be fully written, and what it would be if nothing had written it. */
export interface Watched {
  value: Value;
  blank: Value;
}

/** One expectation at one step: one row. */
export interface Check {
  stage: StageRun;
  name: string;
  place: Place;
  /** Unset for a condition, which may read several tensors. */
  target?: { slot: Slot; region: Region };
  /** For a condition, 1 wherever it holds. */
  got: Value;
  /** What the compared part holds before the stage stores there, unless that is poison or may stay. */
  before?: Value;
  watched: Watched[];
  test: Test;
  ignore: Region[];
  /** Why the check could not fail, where the case alone shows that. */
  idle?: string;
  replay: boolean;
  info: boolean;
  quiet: boolean;
}

const COMMON_KEYS = ['info', 'quiet', 'arms', 'when', 'skipped', 'replay'];
const TARGET_KEYS = ['tensor', 'slice', 'ignore'];
const LIMIT_KEYS = Object.keys(limitFields.shape);
const MATCH_KEYS = [...TARGET_KEYS, ...LIMIT_KEYS, 'nanAt', 'relativeTo', 'unchanged'];
const TEST_KEYS = {
  ref: MATCH_KEYS,
  oneOf: MATCH_KEYS,
  differs: [...TARGET_KEYS, 'by'],
  untouched: TARGET_KEYS,
  guard: [],
  holds: [],
};

function watch(target: Target, { table, ...stage }: StageRun): Watched {
  const held = table.buffer(target.slot.buffer, moments(stage).end);
  return { value: partOf(target, held), blank: partOf(target, poisonValue(held)) };
}

function conditionCheck(
  holds: NonNullable<ExpectationSpec['holds']>,
  name: string,
  place: Place,
  stage: StageRun,
): Pick<Check, 'got' | 'watched' | 'test'> {
  const { table } = stage;
  const { end } = moments(stage);
  const watched: Watched[] = [];
  function tensor(operand: string): Value | undefined {
    if (table.specs.has(operand))
      watched.push(watch({ slot: table.slot(operand, place), select: (whole) => whole }, stage));
    return readTensor(stage, operand, end);
  }
  if (typeof holds === 'string') {
    const formula = new Formula(holds, place, { scope: table.scope, tensor });
    const dtypeOf = (operand: string): Dtype | undefined =>
      table.scope.value(operand) === undefined ? table.scope.tensor(operand)?.dtype : undefined;
    if (!isCondition(holds, dtypeOf)) {
      throw place.error({
        problem: `"${holds}" takes a number for a condition, and every number but 0 would pass`,
        remedy: 'Compare it with something, as in abs(a - b) < 1e-6.',
      });
    }
    const got = formula.value(
      { name, dtype: 'bool', shape: formula.operandShape ?? [] },
      'condition',
    );
    return { got, watched, test: { kind: 'holds', text: holds } };
  }
  if (holds.module === undefined)
    throw place.error({ expected: 'a condition, or { module: file.ts#function }' });
  const context = {
    loaded: table.loaded,
    scope: table.scope,
    tensor,
    defaultInputs: boundTensors(stage, end),
  };
  const got = resolveSource(name, { dtype: 'bool', shape: [], ...holds }, place, context);
  return { got, watched, test: { kind: 'holds', text: holds.module } };
}

function matchTest(
  spec: ExpectationSpec,
  place: Place,
  site: ReferenceSite,
  regions: (key: 'nanAt') => Region[],
): Test {
  const referenceOf = (ref: ReferenceSpec, at: Place): Reference => ({
    value: resolveReference(ref, at, site),
    inheritsDispatch: inheritsDispatch(ref, site.stage),
  });
  const references =
    spec.ref === undefined
      ? Object.entries(spec.oneOf ?? {}).map(([label, ref]) => ({
          label,
          ...referenceOf(ref, place.at('oneOf', label)),
        }))
      : [referenceOf(spec.ref, place.at('ref'))];
  if (references.length === 0)
    throw place.at('oneOf').error({ expected: 'at least one reference' });
  const at = place.at('relativeTo');
  const magnitude =
    spec.relativeTo === undefined
      ? undefined
      : resolveSource('magnitude', spec.relativeTo, at, referenceContext(site, at));
  const limits: Limits = Object.fromEntries(
    Object.entries(spec).filter(([key]) => LIMIT_KEYS.includes(key)),
  );
  return { kind: 'matches', references, limits, nanAt: regions('nanAt'), magnitude };
}

export const STARTS_RIGHT =
  'It meets its reference before the stage runs, so a kernel that wrote nothing would pass. Poison it again with "set", or for a small update set a tighter limit. If it may stay as it is, add "unchanged: expected".';

function storesTo({ launch }: StageRun, slot: Slot): boolean {
  const end = slot.byteOffset + byteLength(slot);
  return (launch?.dispatches ?? []).some(({ bindings }) =>
    bindings.some(
      ({ writes, buffer, offset, size }) =>
        writes && buffer === slot.buffer && offset < end && slot.byteOffset < offset + size,
    ),
  );
}

function idleReason({
  stage,
  got,
  test,
  watched,
  before,
}: Omit<Check, 'idle'>): string | undefined {
  if (test.kind === 'holds' && watched.length === 0) return 'The condition reads no tensor.';
  if (test.kind === 'untouched' || test.kind === 'guard') return undefined;
  if (stage.launch && !got.fromGpu)
    return 'No kernel stores to it, so the row says nothing of this stage.';
  const startsRight =
    test.kind === 'matches' && test.references.some(({ value }) => value.key === before?.key);
  return startsRight ? STARTS_RIGHT : undefined;
}

/** `borrowed` is the same check of the unchanged case, whose references a variant must not move. */
export function buildCheck(
  name: string,
  spec: ExpectationSpec,
  site: Omit<ReferenceSite, 'target'>,
  borrowed?: Check,
): Check {
  const { stage } = site;
  const { table, launch } = stage;
  const place = stage.place.at('expect', name);
  const kind = (Object.keys(TEST_KEYS) as (keyof typeof TEST_KEYS)[]).find((key) => key in spec);
  if (!kind) throw place.error({ expected: `one of ${Object.keys(TEST_KEYS).join(', ')}` });
  refuseOtherKeys(spec, [kind, ...TEST_KEYS[kind], ...COMMON_KEYS], `beside "${kind}"`, place);
  const { replay = false, info = false, quiet = false } = spec;
  const common = { stage, name, place, replay, info, quiet };
  if (spec.holds !== undefined) {
    const check = {
      ...common,
      ignore: [],
      ...conditionCheck(spec.holds, name, place.at('holds'), stage),
    };
    return { ...check, idle: idleReason(check) };
  }
  if (spec.guard) {
    // Any output stands for the launch that made it.
    const got = [...(launch?.outputs.values() ?? [])].at(0);
    if (!got) throw place.error({ problem: 'no kernel of this stage stores anything' });
    return { ...common, got, watched: [], ignore: [], test: { kind: 'guard' } };
  }

  const { tensor = name } = spec;
  if (!table.specs.has(tensor)) {
    throw place.error({
      problem: `"${tensor}" is no tensor`,
      remedy: suggestName(tensor, table.specs.keys()),
    });
  }
  const slot = table.slot(tensor, place);

  const region = resolveRegion(spec.slice ?? [], slot.shape, place.at('slice'), table.scope);
  const target: Target = { slot, select: (whole) => sliced(whole, region) };
  const watched = watch(target, stage);
  const got = watched.value;
  if (!launch?.outputs.has(slot.buffer)) readTensor(stage, tensor, moments(stage).end);
  const held = table.buffer(slot.buffer, moments(stage).launch);
  const before = partOf(target, held);
  const regions = (key: 'nanAt' | 'ignore'): Region[] =>
    (spec[key] ?? []).map((parts: Quantity[], index) =>
      resolveRegion(parts, got.shape, place.at(key, index), table.scope),
    );
  function ownTest(): Test {
    if (spec.differs === undefined) return matchTest(spec, place, { ...site, target }, regions);
    return {
      kind: 'differs',
      other: resolveReference(spec.differs, place.at('differs'), { ...site, target }),
      by: spec.by ?? 0,
    };
  }
  const test: Test = spec.untouched ? { kind: 'untouched', before } : (borrowed?.test ?? ownTest());
  const mustChange =
    test.kind === 'matches' &&
    !spec.unchanged &&
    held.source.kind !== 'poison' &&
    storesTo(stage, slot);
  const check = {
    ...common,
    target: { slot, region },
    got,
    before: mustChange ? before : undefined,
    watched: spec.untouched ? [] : [watched],
    test,
    ignore: regions('ignore'),
  };
  return { ...check, idle: idleReason(check) };
}

/** Whether the row says what a whole output is to hold, even if that is what it held before. */
function pinsOutput({ stage, target, got, test, ignore, info }: Check): boolean {
  if (info || !target || !stage.launch?.outputs.has(target.slot.buffer)) return false;
  const isWhole =
    ignore.length === 0 && elementCount(got.shape) === elementCount(target.slot.shape);
  return isWhole && (test.kind === 'untouched' || test.kind === 'matches');
}

/** The checks of one stage. Its guards accept an empty dispatch where another row would notice one. */
export const withEmptyGuards = (checks: Check[]): Check[] =>
  checks.map((check) =>
    check.test.kind === 'guard' && checks.some(pinsOutput)
      ? { ...check, test: { kind: 'guard', mayBeEmpty: true } }
      : check,
  );

/** The same check, on other values. */
export function mapValues(check: Check, map: (value: Value) => Value): Check {
  function mapTest(test: Test): Test {
    switch (test.kind) {
      case 'matches': {
        const references = test.references.map((reference) => ({
          ...reference,
          value: map(reference.value),
        }));
        return { ...test, references, magnitude: test.magnitude && map(test.magnitude) };
      }
      case 'differs':
        return { ...test, other: map(test.other) };
      case 'untouched':
        return { ...test, before: map(test.before) };
      case 'guard':
      case 'holds':
        return test;
    }
  }
  const watched = check.watched.map(({ value, blank }) => ({ value: map(value), blank }));
  return { ...check, got: map(check.got), before: undefined, watched, test: mapTest(check.test) };
}

/** Everything that must be computed before the check can be judged. */
export function valuesOf(check: Check): Value[] {
  const values: Value[] = [];
  mapValues(check, (value) => values[values.push(value) - 1]);
  return values;
}
