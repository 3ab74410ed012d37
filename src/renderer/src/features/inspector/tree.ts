/** A line of the tree: one tensor, or a run of neighbours whose names start alike. */
export interface TreeRow {
  label: string;
  depth: number;
  /** The tensors below it are `members.slice(start, end)`. */
  start: number;
  end: number;
  /** Set for a group. */
  group?: { key: string; isOpen: boolean };
}

/** A part of a name, with its number if it has one: `layers.3.` rather than `layers.`. */
const SEGMENT = /[^./]+([./]\d+)?[./](?!\d*$)/y;

const LAST_DIGIT = '9'.charCodeAt(0);

function segmentOf(name: string, from: number): string | undefined {
  SEGMENT.lastIndex = from;
  return SEGMENT.exec(name)?.[0];
}

/** Only a digit, or the name's end, can make the same characters another segment. */
function hasSegment(name: string, from: number, segment: string): boolean {
  if (!name.startsWith(segment, from)) return false;
  return name.charCodeAt(from + segment.length) > LAST_DIGIT || segmentOf(name, from) === segment;
}

/** Only neighbours are grouped, so that the tree keeps the order of the run. */
export function treeRows(
  names: string[],
  isOpen: (key: string, start: number, end: number) => boolean,
): TreeRow[] {
  const rows: TreeRow[] = [];

  function runEnd(start: number, limit: number, from: number, segment?: string): number {
    let end = start + 1;
    while (segment && end < limit && hasSegment(names[end], from, segment)) end++;
    return end;
  }

  function add(first: number, limit: number, from: number, depth: number): void {
    for (let start = first, end; start < limit; start = end) {
      const name = names[start];
      let segment = segmentOf(name, from);
      end = runEnd(start, limit, from, segment);
      if (end === start + 1) {
        rows.push({ label: name.slice(from), depth, start, end });
        continue;
      }
      // A group that would hold only another group takes that one's name too.
      let to = from;
      do {
        to += segment?.length ?? 0;
        segment = segmentOf(name, to);
      } while (runEnd(start, end, to, segment) === end);
      const key = `${to} ${name}`;
      const group = { key, isOpen: isOpen(key, start, end) };
      rows.push({ label: name.slice(from, to - 1), depth, start, end, group });
      if (group.isOpen) add(start, end, to, depth + 1);
    }
  }

  add(0, names.length, 0, 0);
  return rows;
}
