import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/errors';
import { intoParcels, type Parcel, type ParcelApi } from '../../core/protocol/parcels';

type Method = (...args: unknown[]) => Promise<unknown>;

/** A page that dies leaves its parcels unfetched. */
const KEPT_ANSWERS = 32;

/** The same methods, whose long answers are `Parcelled`. */
export function withParcels(methods: object): ParcelApi {
  const waiting = new LRUCache<string, Parcel[]>({ max: KEPT_ANSWERS });

  function parcelled(answer: unknown): unknown {
    const { head, parcels } = intoParcels(answer);
    if (parcels.length === 0) return answer;
    const id = randomUUID();
    waiting.set(id, parcels);
    return { $parcels: { id, count: parcels.length }, head };
  }

  const wrapped = Object.entries(methods as Record<string, Method>).map(
    ([name, method]): [string, Method] => [
      name,
      async (...args) => parcelled(await method(...args)),
    ],
  );
  return {
    ...Object.fromEntries(wrapped),
    parcel(id, index) {
      const parcels = waiting.get(id);
      const parcel = parcels?.at(index);
      if (!parcels || !parcel)
        throw new InputError({ problem: 'This answer is no longer kept', remedy: 'Try again.' });
      if (index === parcels.length - 1) waiting.delete(id);
      return Promise.resolve(parcel);
    },
  };
}
