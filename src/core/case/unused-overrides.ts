import type { Variant } from '../protocol/run';
import type { Blueprint } from './blueprint';
import type { Change } from './change';
import { valuesOf } from './checks';
import type { Launch, Value } from './graph';
import { sourcesIn, type CaseDocument, type LoadedCapture } from './load';
import type { CaseSpec } from './schema';
import { asFields, hasContents } from './sources';
import { isDrawn, isMadeHard } from './sources/random';
import { capturedValue } from './sources/stored';
import type { TensorTable } from './tensor-table';

/** What the launches and the rows of a case are made from, by `order`. */
class Ingredients {
  readonly all = new Map<number, Value>();
  /** Leaves out what kernels only store over. */
  readonly read = new Set<number>();
  readonly #launches = new Set<Launch>();

  constructor({ stages, checks }: Blueprint) {
    for (const { launch } of stages) if (launch) this.#addLaunch(launch);
    for (const value of checks.flatMap(valuesOf)) this.#add(value, true);
    // The map grows as it is walked, where recursion would be as deep as the steps are many.
    for (const { source } of this.all.values()) {
      if (source.kind === 'host') for (const input of source.inputs) this.#add(input, true);
      if (source.kind === 'launch') this.#addLaunch(source.launch);
    }
  }

  #add(value: Value, isRead: boolean): void {
    this.all.set(value.order, value);
    if (isRead) this.read.add(value.order);
  }

  #addLaunch(launch: Launch): void {
    if (this.#launches.has(launch)) return;
    this.#launches.add(launch);
    const read = launch.dispatches.flatMap(({ bindings, workgroups }) => [
      ...bindings.filter(({ reads }) => reads).map(({ buffer }) => buffer),
      ...(Array.isArray(workgroups) ? [] : [workgroups.buffer]),
    ]);
    for (const [buffer, value] of launch.buffers) this.#add(value, read.includes(buffer));
  }
}

export const WORD_OF_A_VALUE = /\w+\b(?!":)/g;

export const matchesIn = (part: unknown, pattern: RegExp): string[] =>
  JSON.stringify(part).match(pattern) ?? [];

/** The words of all that a case may evaluate. */
export const wordsOf = (spec: CaseSpec): string[] =>
  matchesIn({ ...spec, title: '', about: '' }, WORD_OF_A_VALUE);

function whyUnusedTensor(
  name: string,
  { spec }: CaseDocument,
  { stages, tensors }: Blueprint,
  { all, read }: Ingredients,
): string | undefined {
  const isOutput = [spec, ...Object.values(spec.arms ?? {})].every(
    (change) => !hasContents(change.tensors?.[name] ?? {}),
  );
  // After the first step, state holds what the step before left.
  const startsAsDeclared = ({ step, specs }: TensorTable): boolean => {
    const declared = specs.get(name)?.value;
    return step === 0 || typeof declared !== 'object' || !declared.state;
  };
  const orders = [...new Set([tensors, ...stages.map(({ table }) => table)])]
    .filter(startsAsDeclared)
    .map((table) => table.buffer(name, 0).order);
  if (orders.some((order) => (isOutput ? read : all).has(order))) return undefined;
  const setter = stages.find((stage) => Object.hasOwn(stage.spec.set ?? {}, name));
  if (setter) return `stage "${setter.spec.name}" sets it before anything reads it`;
  if (orders.some((order) => all.has(order)))
    return 'it is an output, which kernels only store to. A file for it is not its reference';
  const isMeasured = matchesIn(spec, /\w+(?=\.(shape|stride|size|bytes)\b)/g).includes(name);
  return isMeasured ? undefined : 'nothing that runs or is checked reads it';
}

function whyUnusedCapture(
  name: string,
  capture: LoadedCapture,
  { spec }: CaseDocument,
  { all }: Ingredients,
): string | undefined {
  const keys = new Set(capture.tensors.map((tensor) => capturedValue(name, capture, tensor).key));
  if ([...all.values()].some(({ key }) => keys.has(key))) return undefined;
  const isNamed = sourcesIn(spec).some((source) => asFields(source).from?.startsWith(`${name}#`));
  const givesOnlyParams = !isNamed && capture.header.size > 0;
  return givesOnlyParams ? undefined : 'nothing that runs or is checked reads its tensors';
}

/** Some keys are read only after the plan is made. */
function isParamUsed(name: string, { spec }: CaseDocument, { paramsRead }: Blueprint): boolean {
  if (paramsRead.has(name)) return true;
  // Picking a value of `each` may skip all that reads it.
  if (Object.hasOwn(spec.each ?? {}, name)) return wordsOf(spec).includes(name);
  const counts = spec.stages.map(({ bytes, flops }) => [bytes, flops]);
  return matchesIn([spec.rivals, spec.refusals, spec.tune, counts], WORD_OF_A_VALUE).includes(name);
}

/** A pass must not seem to vouch for a file, a param or a draw that had no part in it. */
export function refuseUnusedOverrides(
  document: CaseDocument,
  { params = {}, tensors = {}, seed, inputs }: Variant,
  blueprint: Blueprint,
): void {
  const { root } = document;
  for (const name of Object.keys(params)) {
    if (isParamUsed(name, document, blueprint)) continue;
    throw root.at('params', name).error({
      problem: 'another value would change nothing, since nothing that runs or is checked reads it',
    });
  }
  if (Object.keys(tensors).length === 0 && !seed && !inputs) return;
  const ingredients = new Ingredients(blueprint);
  for (const name of Object.keys(tensors)) {
    const capture = blueprint.tensors.loaded.captures.get(name);
    const why = capture
      ? whyUnusedCapture(name, capture, document, ingredients)
      : whyUnusedTensor(name, document, blueprint, ingredients);
    if (why === undefined) continue;
    throw root
      .at(capture ? 'captures' : 'tensors', name)
      .error({ problem: `the file that is given for it would not be used, since ${why}` });
  }
  const values = [...ingredients.all.values()];
  if (seed && !values.some(isDrawn))
    throw root.error({ problem: 'the seed would change nothing, since no input is "random"' });
  if (inputs && !values.some((value) => isMadeHard(value, inputs))) {
    const lack = inputs === 'masked' ? 'has "maskedWhere"' : 'is of normal or uniform floats';
    throw root.error({
      problem: `${inputs} inputs would change nothing, since no "random" input ${lack}`,
    });
  }
}

/** `texts` are those of the case, its kernels and their includes. */
export function refuseUnusedDefines({ value, place }: Change, texts: readonly string[]): void {
  const { defines, swap, sources = {}, ownIncludes = {} } = value;
  const names = Object.keys({ ...defines, ...swap?.defines });
  if (names.length === 0) return;
  const own = [sources, ...Object.values(ownIncludes)].flatMap((byPath) => Object.values(byPath));
  const words = new Set([
    ...([...texts, ...own].join('\n').match(/[\p{L}\p{N}_]+/gu) ?? []),
    ...matchesIn([defines, value.overrides, swap], WORD_OF_A_VALUE),
  ]);
  const stray = names.find((name) => !words.has(name));
  if (stray === undefined) return;
  throw place.error({
    problem: `the define "${stray}" would change nothing, since neither a kernel nor the case names it`,
  });
}
