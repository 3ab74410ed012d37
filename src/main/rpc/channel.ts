import type { Readable, Writable } from 'node:stream';
import { createBirpc, type BirpcReturn } from 'birpc';
import { findingsOf, KernelscopeError } from '../../core/errors';
import type { Finding } from '../../core/protocol/result';
import { readFrames, writeFrame } from './frames';

/** The first after the standard streams. */
export const REPLY_DESCRIPTOR = 3;

export type Channel<Remote extends object> = BirpcReturn<Remote, object>;

/** Shorter arrays are quicker inside their message. Longer ones arrive aligned, in memory of their own. */
const MIN_ATTACHMENT_BYTES = 1 << 16;

/** The fields of a birpc message that need care. */
interface Message {
  /** An error, which travels as its findings. */
  e?: unknown;
  /** The arguments of a call, and the result in a reply. */
  a?: unknown[];
  r?: unknown;
  /** The places in either list whose bytes travel beside the message, to spare two copies. */
  attached?: number[];
}

const listOf = ({ a, r }: Message): unknown[] => a ?? (Array.isArray(r) ? (r as unknown[]) : []);

function send(output: Writable, message: Message): void {
  const list = listOf(message);
  const isLarge = (item: unknown): item is Uint8Array =>
    item instanceof Uint8Array && item.length >= MIN_ATTACHMENT_BYTES;
  if (!list.some(isLarge)) return writeFrame(output, message);
  const rest = list.map((item) => (isLarge(item) ? null : item));
  const attached = [...list.keys()].filter((at) => isLarge(list[at]));
  writeFrame(output, { ...message, [message.a ? 'a' : 'r']: rest, attached }, list.filter(isLarge));
}

function withAttachments(message: Message, attachments: Uint8Array[]): Message {
  for (const [at, bytes] of attachments.entries())
    listOf(message)[Number(message.attached?.[at])] = bytes;
  return message;
}

/** Typed calls in both directions over a pair of streams. */
export function openChannel<Remote extends object>(
  input: Readable,
  output: Writable,
  local: object,
): Channel<Remote> {
  return createBirpc<Remote, object>(local, {
    post: (message: Message) => send(output, message),
    on: (receive) =>
      readFrames(input, (message, attachments) =>
        receive(withAttachments(message as Message, attachments)),
      ),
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
