import type { Readable, Writable } from 'node:stream';
import { createBirpc, type BirpcReturn } from 'birpc';
import { findingsOf, KernelscopeError } from '../../core/errors';
import type { Finding } from '../../core/protocol/result';
import { readFrames, writeFrame } from './frames';

/** The first after the standard streams. */
export const REPLY_DESCRIPTOR = 3;

export type Channel<Remote extends object> = BirpcReturn<Remote, object>;

/** The one field of a birpc message that needs care: an error travels as its findings. */
interface Message {
  e?: unknown;
}

/** Typed calls in both directions over a pair of streams. */
export function openChannel<Remote extends object>(
  input: Readable,
  output: Writable,
  local: object,
): Channel<Remote> {
  return createBirpc<Remote, object>(local, {
    post: (message: Message) => writeFrame(output, message),
    on: (receive) => readFrames(input, receive),
    serialize: (message: Message) =>
      message.e === undefined ? message : { ...message, e: findingsOf(message.e) },
    deserialize: (message: Message) =>
      message.e === undefined
        ? message
        : { ...message, e: new KernelscopeError(...(message.e as Finding[])) },
    bind: 'functions',
    timeout: -1,
  });
}

/** Serves calls on the standard streams, which then carry nothing else. */
export function openStandardChannel<Remote extends object>(local: object): Channel<Remote> {
  globalThis.console = new console.Console(process.stderr);
  return openChannel(process.stdin, process.stdout, local);
}
