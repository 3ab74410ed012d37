import type { Finding } from '../protocol/result';
import { clamped } from './detectors/clamped';
import { gathered } from './detectors/gathered';
import { ignoredInput } from './detectors/ignored-input';
import { misreadInput } from './detectors/misread-input';
import { nonFinite } from './detectors/non-finite';
import { nondeterministic } from './detectors/nondeterministic';
import { normalised } from './detectors/normalised';
import { offset, offsetByGroup } from './detectors/offset';
import { besideOperand, operand } from './detectors/operand';
import { permuted } from './detectors/permuted';
import { pitch } from './detectors/pitch';
import { power } from './detectors/power';
import { precision } from './detectors/precision';
import { readsOutput } from './detectors/reads-output';
import { region } from './detectors/region';
import { repeated } from './detectors/repeated';
import { rotated } from './detectors/rotated';
import { scaled } from './detectors/scaled';
import { shifted } from './detectors/shifted';
import { subgroupSize } from './detectors/subgroup-size';
import { transposed } from './detectors/transposed';
import { twoNumbers } from './detectors/two-numbers';
import { unwritten } from './detectors/unwritten';
import { wrapped } from './detectors/wrapped';
import { Numbers } from './numbers';
import { withoutSoundLoud } from './quiet-part';
import { STANDING, type Cause, type Detector, type Subject } from './subject';

const MAX_CAUSES = 3;

/** What a run shows directly comes before the corrections, and what they may mend comes after. */
const FIRST: readonly Detector[] = [unwritten, readsOutput, nondeterministic];
const LAST: readonly Detector[] = [nonFinite, subgroupSize];

/** In the order that they run: of two corrections that both fit, the earlier is the simpler. */
const CORRECTIONS: readonly Detector[] = [
  scaled,
  offset,
  wrapped,
  transposed,
  permuted,
  shifted,
  repeated,
  pitch,
  gathered,
  offsetByGroup,
  operand,
  clamped,
  power,
  region,
  besideOperand,
  twoNumbers,
  normalised,
  rotated,
  precision,
  misreadInput,
  ignoredInput,
];

/** A cause that explains the whole row leaves nothing for a weaker one to add. */
function weakestOf(found: readonly Cause[]): number {
  const has = (wanted: number): boolean => found.some(({ standing }) => standing === wanted);
  if (has(STANDING.proven)) return STANDING.suspected;
  return has(STANDING.confined) ? STANDING.confined : STANDING.partial;
}

/** The causes of one failing row that stand up to a test, best first. */
export async function diagnose(subject: Subject): Promise<Finding[]> {
  const { pair, precedents, signal } = subject;
  const measurement = pair && (await subject.assess(pair)).measurement;
  const numbers = measurement && (await Numbers.of(await withoutSoundLoud(measurement), subject));
  const found: Cause[] = [];
  const evidence = { ...subject, numbers, found };

  async function run(detectors: readonly Detector[]): Promise<[Cause, Detector][]> {
    const added: [Cause, Detector][] = [];
    for (const detect of detectors) {
      signal?.throwIfAborted();
      const cause = await detect(evidence);
      if (!cause) continue;
      found.push(cause);
      added.push([cause, detect]);
    }
    return added.filter(([{ standing }]) => standing <= weakestOf(found));
  }

  await run(FIRST);
  const known = numbers && (await precedents?.causesOf(numbers, evidence));
  if (known) {
    found.push(...known);
    // Where a part is wrong, one of these says which and the other by how much.
    if (!known.some(({ kind }) => kind === 'scaled')) await run([scaled]);
    if (!known.some(({ kind }) => kind === 'region')) await run([region]);
  } else {
    const corrections = await run(CORRECTIONS);
    if (numbers) precedents?.add(numbers, corrections);
  }
  await run(LAST);
  await numbers?.release();
  return found
    .filter(({ standing }) => standing <= weakestOf(found))
    .sort((a, b) => a.standing - b.standing || (a.breadth ?? 0) - (b.breadth ?? 0))
    .slice(0, MAX_CAUSES)
    .map(({ standing, breadth, mendsNonFinite, isLastResort, retest, ...finding }) => ({
      ...finding,
      regions: finding.regions ?? numbers?.wrongRows(),
    }));
}
