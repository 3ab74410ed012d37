import type { Capture } from '../formats/capture';
import type { Finding } from '../protocol/result';
import { shortNames } from './sides';

type Noted = Pick<Capture, 'path' | 'notes'>;

/** What the readers assumed. A note that holds for both files is made once, and names both. */
export function sideNotes(got: Noted, ref: Noted): Finding[] {
  const [ofGot, ofRef] = [new Set(got.notes), new Set(ref.notes)];
  const both = shortNames([got.path, ref.path]).join(' and ');
  return [...new Set([...ofGot, ...ofRef])].map((message) =>
    ofGot.has(message) && ofRef.has(message) && got.path !== ref.path
      ? { kind: 'note', message: `${both}: ${message}` }
      : { kind: 'note', message, file: ofGot.has(message) ? got.path : ref.path },
  );
}
