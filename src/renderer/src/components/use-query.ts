import { shallowReactive, watch } from 'vue';
import { findingsOf } from '../../../core/errors';
import type { Finding } from '../../../core/protocol/result';

export interface Query<Value> {
  /** The last answer. It stays while the next is awaited, so nothing flickers. */
  value?: Value;
  findings: Finding[];
  pending: boolean;
}

/** Asks again whenever the state that `ask` reads changes. A late answer never replaces a newer one. */
export function useQuery<Value>(ask: () => Promise<Value> | undefined): Query<Value> {
  const query = shallowReactive<Query<Value>>({ findings: [], pending: false });
  let newest = 0;
  watch(
    // Boxed, since Vue reports a rejected promise that a getter returns as an uncaught error.
    () => [ask()],
    async ([answer]) => {
      const number = ++newest;
      query.pending = true;
      const outcome = await Promise.resolve(answer).then(
        (value) => ({ value, findings: [] }),
        (error: unknown) => ({ value: undefined, findings: findingsOf(error) }),
      );
      if (number === newest) Object.assign(query, outcome, { pending: false });
    },
    { immediate: true },
  );
  return query;
}
