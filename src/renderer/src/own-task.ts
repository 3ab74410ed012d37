/** Resolves in a task of its own, once the page has answered its input and drawn. */
export const ownTask = (): Promise<void> =>
  scheduler.postTask(() => undefined, { priority: 'background' }) as Promise<void>;
