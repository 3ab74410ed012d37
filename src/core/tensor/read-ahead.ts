import { readRange, type ByteSource } from './byte-source';

const PAGE_BYTES = 1 << 16;
const KEPT_PAGES = 64;

/**
 * Serves many small reads from a few large ones. It is for one short job, since it does not see a
 * change to what it has read.
 */
export function readingAhead(source: ByteSource): ByteSource {
  const pages = new Map<number, Uint8Array>();
  return {
    name: source.name,
    size: source.size,
    async readInto(target, offset) {
      const start = offset - (offset % PAGE_BYTES);
      const end = Math.min(start + PAGE_BYTES, source.size);
      if (offset + target.length > end) return source.readInto(target, offset);
      if (pages.size > KEPT_PAGES) pages.clear();
      const page = pages.get(start) ?? (await readRange(source, start, end - start));
      pages.set(start, page);
      target.set(page.subarray(offset - start, offset - start + target.length));
    },
  };
}
