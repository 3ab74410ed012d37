import { countOf, countText } from '../../../core/protocol/number-text';
import type { Finding } from '../../../core/protocol/result';
import type { PointSpec } from '../../../core/protocol/sweep';
import type { Probed } from './point';

/** Whether points that differ in nothing but what `without` removes exist, and all ran the same. */
function changesNothing(
  probed: readonly Probed[],
  without: (point: PointSpec) => PointSpec,
): boolean {
  const seen = new Map<string, string>();
  let pairs = 0;
  for (const { point, signature } of probed) {
    if (signature === undefined) continue;
    const { params, seed, inputs, adapter } = without(point);
    const key = JSON.stringify([params, seed, inputs, adapter]);
    if ((seen.get(key) ?? signature) !== signature) return false;
    pairs += Number(seen.has(key));
    seen.set(key, signature);
  }
  return pairs > 0;
}

/** What was asked to vary and did not: its points are repeats, and must not read as evidence. */
export function idleFindings(probed: readonly Probed[]): Finding[] {
  const vacuous = (message: string): Finding => ({ kind: 'vacuous', message });
  const idleParams = Object.keys(probed[0].point.params).filter((name) =>
    changesNothing(probed, (point) => ({ ...point, params: { ...point.params, [name]: 0 } })),
  );
  const kinds = [...new Set(probed.flatMap(({ point }) => point.inputs ?? []))];
  const idleKinds = kinds.filter((kind) =>
    changesNothing(
      probed.filter(({ point }) => (point.inputs ?? kind) === kind),
      (point) => ({ ...point, inputs: undefined }),
    ),
  );
  const findings = idleParams.map((name) =>
    vacuous(`${name} changes nothing that runs or is checked.`),
  );
  if (changesNothing(probed, (point) => ({ ...point, seed: undefined })))
    findings.push(vacuous('The seeds change nothing: no input is a "random" tensor.'));
  if (idleKinds.length > 0) {
    const lack =
      idleKinds.length > 1 || idleKinds[0] !== 'masked' ? 'is of floats' : 'has "maskedWhere"';
    findings.push({
      kind: idleKinds.length === kinds.length ? 'vacuous' : 'note',
      message: `The ${idleKinds.join(', ')} inputs change nothing: no "random" input ${lack}.`,
    });
  }
  return findings;
}

/** What was left out, once for each place in the case, with the words of the first point that did. */
export function skippedNotes(probed: readonly Probed[]): Finding[] {
  const byPlace = new Map<string, { note: Finding; points: Set<Probed> }>();
  for (const each of probed) {
    for (const note of each.skipped ?? []) {
      const key = JSON.stringify([note.line, note.column]);
      const { points, ...known } = byPlace.get(key) ?? { note, points: new Set() };
      byPlace.set(key, { ...known, points: points.add(each) });
    }
  }
  return [...byPlace.values()].map(({ note, points }) => ({
    ...note,
    message: `At ${countText(points.size)} of ${countOf(probed.length, 'point')}: ${note.message}`,
  }));
}
