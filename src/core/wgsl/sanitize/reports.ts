import { product, type Kernel } from '../rewrite/kernel';
import { word, type RecordBuffer } from '../rewrite/records';

export interface Report {
  slot: number;
  group: number;
  local: number;
  data: Uint32Array;
}

const IMPROVEMENTS = 1024;

/**
 * Keeps, for each slot, the report of the lowest invocation, so that reruns name the same one. A
 * slot has an entry for its first report, and later ones that are lower share a list.
 */
export class Reports {
  readonly #entryWords: number;
  readonly #lowest: number;
  readonly #improved: number;
  readonly #entries: number;

  constructor(
    readonly kernel: Kernel,
    records: RecordBuffer,
    readonly slots: number,
    readonly dataWords: number,
  ) {
    this.#entryWords = 3 + dataWords;
    this.#lowest = records.allocate(slots);
    this.#improved = records.allocate(1);
    this.#entries = records.allocate((slots + IMPROVEMENTS) * this.#entryWords);
  }

  /** Each call is inlined, and atomics are slow to compile: hence a loop that cannot be unrolled. */
  declarations(): string {
    const data = Array.from({ length: this.dataWords }, (_, index) => `data[${index}]`);
    return `fn $report(slot: u32, data: $Data) {
  let priority = max(~($group * ${product(this.kernel.workgroupSize)}u + $local), 1u);
  let before = atomicMax(${word(`${this.#lowest}u + slot`)}, priority);
  if (before >= priority) { return; }
  var at = slot;
  if (before != 0u) { at = ${this.slots}u + atomicAdd(${word(this.#improved)}, 1u); }
  var entry = array(slot + 1u, $group, $local, ${data.join(', ')});
  for (var n = 0u; n < select(0u, ${this.#entryWords}u, at < ${this.slots + IMPROVEMENTS}u); n++) {
    atomicStore(${word(`${this.#entries}u + at * ${this.#entryWords}u + n`)}, entry[n]);
  }
}`;
  }

  /** One for each slot that was reported, by slot. */
  read(words: Uint32Array): Report[] {
    const reports: Report[] = [];
    for (let at = 0; at < this.slots + Math.min(words[this.#improved], IMPROVEMENTS); at++) {
      const start = this.#entries + at * this.#entryWords;
      if (words[start] === 0) continue;
      const [mark, group, local] = words.subarray(start, start + 3);
      const data = words.slice(start + 3, start + this.#entryWords);
      reports.push({ slot: mark - 1, group, local, data });
    }
    reports.sort((a, b) => a.slot - b.slot || a.group - b.group || a.local - b.local);
    return reports.filter(({ slot }, index) => index === 0 || reports[index - 1].slot !== slot);
  }
}
