import type { Blueprint } from '../../../core/case/blueprint';
import type { Check } from '../../../core/case/checks';
import { broken, upheld } from '../../../core/compare/expectations';
import type { Pair } from '../../../core/compare/pair';
import { InputError } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import type { Comparison, Row } from '../../../core/protocol/result';
import type { Evaluation } from './evaluation';
import { Judge } from './judge';
import type { Session } from './session';

export interface Challenge {
  row: Row;
  pair?: Pair;
}

const rowName = ({ stage, name }: Check): string => `${stage.spec.name}/${name}`;

const challengeRow = (
  stage: string,
  tensor: string,
  { steps }: Blueprint,
  comparison: Comparison,
): Row => ({
  stage,
  tensor,
  step: steps - 1,
  ...comparison,
  origin: null,
});

/** Wrong variants that the case must catch. One that cannot run is an error, and never a catch. */
export async function judgeRivals(session: Session, evaluation: Evaluation): Promise<Challenge[]> {
  const { spec, root } = await session.loaded();
  const original = await session.original();
  const challenges: Challenge[] = [];
  for (const [name, { caughtBy, ...value }] of Object.entries(spec.rivals ?? {})) {
    const place = root.at('rivals', name);
    const { checks } = await session.build([{ value, place }], original);
    const deciding = checks.filter((check) => !check.info);
    const named = deciding.filter(
      (check) => caughtBy === undefined || [check.name, rowName(check)].includes(caughtBy),
    );
    if (caughtBy !== undefined && named.length === 0) {
      throw place.at('caughtBy').error({
        problem: `no row "${caughtBy}" can fail`,
        remedy: suggestName(caughtBy, deciding.map(rowName)),
      });
    }
    const catcher = (await new Judge(evaluation, named).all()).find(
      ({ comparison }) => comparison.verdict === 'fail',
    );
    const reason = `This fixture cannot see that: ${caughtBy ?? 'every row'} passes with the rival "${name}".`;
    const comparison: Comparison = catcher
      ? {
          ...catcher.comparison,
          verdict: 'pass',
          reason: undefined,
          limit: { text: `caught by ${catcher.check.name}`, relL1: null },
        }
      : { ...upheld('caught', named.length), verdict: 'vacuous', reason };
    challenges.push({
      row: challengeRow('rival', name, original, comparison),
      pair: catcher?.pair,
    });
  }
  return challenges;
}

/** Variants that must be refused while they are planned, when nothing has been launched. */
export async function judgeRefusals(session: Session): Promise<Challenge[]> {
  const { spec, root } = await session.loaded();
  const original = await session.original();
  const challenges: Challenge[] = [];
  for (const [name, { says, ...value }] of Object.entries(spec.refusals ?? {})) {
    const refusal = await session.build([{ value, place: root.at('refusals', name) }]).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof InputError) return error.message;
        throw error;
      },
    );
    // The path of the key is no part of the reason, and may hold the very words.
    const isRight = refusal?.slice(refusal.indexOf(': ')).includes(says);
    const reason =
      refusal === undefined
        ? 'It was not refused.'
        : `It was refused without the words "${says}": ${refusal}`;
    challenges.push({
      row: challengeRow(
        'refusal',
        name,
        original,
        isRight ? upheld('refused', 1) : broken('refused', reason, 1),
      ),
    });
  }
  return challenges;
}
