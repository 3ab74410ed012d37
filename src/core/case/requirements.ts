import { InputError } from '../errors';
import { numberOrText, type Scope } from './expression';
import type { Place } from './place';
import type { Requirement } from './schema/common';

/** Fills each `{N}` of a message with its value. */
export const withValues = (message: string, scope: Scope): string =>
  message.replace(/\{([^{}]+)\}/g, (_, text: string) =>
    String(scope.value(text) ?? numberOrText(text, scope)),
  );

/** A precondition does not hold: the case is sound, and does not take these params. */
export class Refusal extends InputError {}

/** Refuses at the first precondition that does not hold. `owner` is the case or a stage. */
export function checkRequirements(
  requirements: readonly Requirement[] | undefined,
  owner: Place,
  scope: Scope,
): void {
  for (const [index, { that, else: message }] of (requirements ?? []).entries()) {
    const place = owner.at('require', index);
    if (!place.at('that').number(that, scope))
      throw new Refusal({
        ...place.location(),
        place: 'refused',
        problem: withValues(message, scope),
      });
  }
}
