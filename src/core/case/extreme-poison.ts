import { DTYPES } from '../dtypes';
import type { Check } from './checks';
import { launchBehind, makeLaunch, outputOf, poisonValue, substitution } from './graph';
import type { Launch, Value } from './graph';
import { schedule } from './schedule';

function readsAny({ dispatches, buffers }: Launch, isMeant: (held: Value) => boolean): boolean {
  return dispatches
    .flatMap(({ bindings }) => bindings)
    .flatMap(({ reads, buffer }) => (reads && buffers.get(buffer)) || [])
    .some(isMeant);
}

const isFloatPoison = ({ source, dtype }: Value): boolean =>
  source.kind === 'poison' && DTYPES[dtype].kind !== 'int';

const launchesBehind = ({ watched }: Check): Launch[] =>
  watched.flatMap(({ value }) => launchBehind(value) ?? []);

/**
 * `max`, `min` and comparisons drop a tiny value and a NaN alike. So where a kernel may read floats
 * that nothing wrote, its checks are made once more, with a huge poison of either sign.
 */
export function underExtremePoison(
  checks: readonly Check[],
  isFullyWritten: (value: Value) => boolean,
): Map<Check, Check> {
  const replacements = new Map<string, Value>();
  const { waves } = schedule(checks.flatMap(launchesBehind), (value) => {
    const { source, fromGpu } = value;
    const isSound =
      source.kind === 'launch' && isFullyWritten(value) && !readsAny(source.launch, isFloatPoison);
    if (isSound) replacements.set(value.key, value);
    return isSound || !fromGpu;
  });
  const upstream = waves.flatMap(({ launches }) => launches).sort((a, b) => a.order - b.order);
  const held = upstream.flatMap(({ buffers }) => [...buffers.values()]);
  for (const value of held.filter(isFloatPoison))
    replacements.set(value.key, poisonValue(value, true));
  const substitute = substitution(replacements, () => true);
  // In order, which keeps the recursion shallow.
  for (const value of held) substitute(value);

  function remadeOutputs(launch: Launch): [key: string, value: Value][] {
    if (!readsAny(launch, (value) => substitute(value).key !== value.key)) return [];
    const buffers = new Map([...launch.buffers].map(([name, value]) => [name, substitute(value)]));
    const remade = makeLaunch({ ...launch, buffers });
    return [...launch.outputs].map(([name, { key }]) => [key, outputOf(remade, name)]);
  }
  return new Map(
    checks.flatMap((check) => {
      const outputs = launchesBehind(check).flatMap(remadeOutputs);
      if (outputs.length === 0) return [];
      const remake = substitution(new Map(outputs), () => false);
      const watched = check.watched.map(({ value, blank }) => ({ value: remake(value), blank }));
      return [[check, { ...check, got: remake(check.got), watched, replay: false }]];
    }),
  );
}
