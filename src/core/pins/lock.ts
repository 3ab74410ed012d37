import { Document, visit } from 'yaml';
import { z } from 'zod';
import { mapping, readDocument } from '../case/document';
import { named, version } from '../case/schema/common';
import type { Pin, PinMode, PinnedEntry } from '../protocol/pins';

/** A field that the file lacks is unpinned, which the check reports. */
const lockSchema = mapping({
  version,
  entries: named(
    mapping({
      code: z.string(),
      workgroupSize: z.array(z.number()),
      workgroupBytes: z.number(),
      privateArrayBytes: z.number(),
      bindings: z.array(z.string()),
      features: z.array(z.string()),
    }).partial(),
  ),
});

export type Lock = Map<string, Partial<Pin>>;

export const readLock = (file: string, text: string): Lock =>
  new Map(Object.entries(readDocument(file, text, lockSchema).spec.entries));

export function lockText(pins: ReadonlyMap<string, Pin>): string {
  const names = [...pins.keys()].sort();
  const entries = new Map(names.map((name) => [name, pins.get(name)]));
  const document = new Document({ version: 1, entries }, { aliasDuplicateObjects: false });
  document.commentBefore = ' Written by `kernelscope pins --update`.';
  visit(document, {
    Seq(_, list) {
      list.flow = !String(list.items).includes(':');
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote: true });
}

const shown = (value: unknown): string =>
  Array.isArray(value) ? `[${value.join(', ')}]` : String(value);

function changesOf(key: keyof Pin, now: Pin, pinned: Partial<Pin>): string[] {
  if (pinned[key] === undefined) return [`${key}: ${shown(now[key])} is unpinned`];
  if (key === 'code') return pinned.code === now.code ? [] : ['code: it reaches other code'];
  if (key === 'bindings') {
    const before = pinned.bindings ?? [];
    return [
      ...before.filter((it) => !now.bindings.includes(it)).map((it) => `binding lost: ${it}`),
      ...now.bindings.filter((it) => !before.includes(it)).map((it) => `binding gained: ${it}`),
    ];
  }
  const [before, after] = [pinned[key], now[key]].map(shown);
  return before === after ? [] : [`${key}: ${before} → ${after}`];
}

export function comparePin(
  now: Pin | undefined,
  pinned: Partial<Pin> | undefined,
  mode: PinMode,
): Pick<PinnedEntry, 'status' | 'passes' | 'changes'> {
  if (!pinned) return { status: 'added', passes: mode === 'added-only', changes: [] };
  if (!now) return { status: 'removed', passes: false, changes: [] };
  const changes = (Object.keys(now) as (keyof Pin)[]).flatMap((key) => changesOf(key, now, pinned));
  const isForgiven = mode === 'resources-only' && changes.every((it) => it.startsWith('code'));
  if (changes.length === 0) return { status: 'same', passes: true, changes };
  return { status: 'changed', passes: isForgiven, changes };
}
