/**
 * Each worker takes the next item as soon as it is free. The outcomes are in the items' order.
 * A failure starts no more work, and is thrown once every worker has stopped.
 */
export async function shareOut<Item, Worker, Outcome>(
  items: readonly Item[],
  workers: readonly Worker[],
  job: (item: Item, worker: Worker) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let next = 0;
  const ends = await Promise.allSettled(
    workers.map(async (worker) => {
      try {
        for (let at = next++; at < items.length; at = next++)
          outcomes[at] = await job(items[at], worker);
      } finally {
        next = items.length;
      }
    }),
  );
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  return outcomes;
}
