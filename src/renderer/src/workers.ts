import { createBirpc, type BirpcReturn, type ChannelOptions } from 'birpc';

type Port = Pick<Worker, 'postMessage' | 'addEventListener'>;

const over = (port: Port): ChannelOptions & { timeout: number } => ({
  post: (message: unknown) => port.postMessage(message),
  on: (receive) => port.addEventListener('message', ({ data }) => receive(data)),
  timeout: -1,
});

/** The functions that a worker serves. Work that grows with a text or a table belongs there. */
export const callsTo = <Remote extends object>(worker: Worker): BirpcReturn<Remote> =>
  createBirpc<Remote>({}, over(worker));

export function serveCalls(functions: object): void {
  createBirpc<object, object>(functions, over(self as unknown as Port));
}
