import type { Finding } from '../protocol/result';
import { offset } from './detectors/offset';
import { nonFinite } from './detectors/non-finite';
import { nondeterministic } from './detectors/nondeterministic';
import { permuted } from './detectors/permuted';
import { precision } from './detectors/precision';
import { readsOutput } from './detectors/reads-output';
import { region } from './detectors/region';
import { scaled } from './detectors/scaled';
import { shifted } from './detectors/shifted';
import { subgroupSize } from './detectors/subgroup-size';
import { transposed } from './detectors/transposed';
import { unwritten } from './detectors/unwritten';
import { Numbers } from './numbers';
import { STANDING, type Cause, type Detector, type Subject } from './subject';

const MAX_CAUSES = 3;

/** In the order that they run: of two corrections that both fit, the earlier is the simpler. */
const DETECTORS: readonly Detector[] = [
  unwritten,
  readsOutput,
  nondeterministic,
  scaled,
  transposed,
  permuted,
  shifted,
  offset,
  region,
  precision,
  nonFinite,
  subgroupSize,
];

/** The causes of one failing row that stand up to a test, best first. */
export async function diagnose(subject: Subject): Promise<Finding[]> {
  const measurement = subject.pair && (await subject.assess(subject.pair)).measurement;
  const numbers = measurement && (await Numbers.of(measurement, subject));
  const found: Cause[] = [];
  const evidence = { ...subject, numbers, found };
  for (const detect of DETECTORS) {
    subject.signal?.throwIfAborted();
    const cause = await detect(evidence);
    if (cause) found.push(cause);
  }
  // A cause that explains the whole row leaves nothing for a weaker one to add.
  const has = (wanted: number): boolean => found.some(({ standing }) => standing === wanted);
  const weakest = has(STANDING.proven)
    ? STANDING.suspected
    : has(STANDING.confined)
      ? STANDING.confined
      : STANDING.partial;
  return found
    .filter(({ standing }) => standing <= weakest)
    .sort((a, b) => a.standing - b.standing || (a.breadth ?? 0) - (b.breadth ?? 0))
    .slice(0, MAX_CAUSES)
    .map(({ standing, breadth, mendsNonFinite, ...finding }) => ({
      ...finding,
      regions: finding.regions ?? numbers?.wrongRows(),
    }));
}
