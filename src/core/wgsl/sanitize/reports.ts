import { product, type Kernel } from '../rewrite/kernel';
import { word, type Log, type RecordBuffer } from '../rewrite/records';

export interface Report {
  slot: number;
  group: number;
  local: number;
  data: Uint32Array;
}

const IMPROVEMENTS = 4096;

/** Keeps, for each slot, the report of the lowest invocation, so that reruns name the same one. */
export class Reports {
  readonly #lowest: number;
  readonly #firsts: Log;
  readonly #improvements: Log;

  constructor(
    readonly kernel: Kernel,
    records: RecordBuffer,
    slots: number,
    readonly dataWords: number,
  ) {
    const entryWords = 4 + dataWords;
    this.#lowest = records.allocate(slots);
    this.#firsts = records.log(slots * entryWords);
    this.#improvements = records.log(IMPROVEMENTS * entryWords);
  }

  declarations(): string {
    const data = Array.from({ length: this.dataWords }, (_, index) => `data[${index}]`);
    const entry = ['slot', '$group', '$local', ...data];
    return `fn $report(slot: u32, data: $Data) {
  let priority = max(~($group * ${product(this.kernel.workgroupSize)}u + $local), 1u);
  let before = atomicMax(${word(`${this.#lowest}u + slot`)}, priority);
  if (before == 0u) { ${this.#firsts.append(entry)} }
  else if (before < priority) { ${this.#improvements.append(entry)} }
}`;
  }

  /** One for each slot that was reported, by slot. */
  read(words: Uint32Array): Report[] {
    const reports = [this.#firsts, this.#improvements]
      .flatMap((log) => log.read(words).entries)
      .map((entry) => ({ slot: entry[0], group: entry[1], local: entry[2], data: entry.slice(3) }))
      .sort((a, b) => a.slot - b.slot || a.group - b.group || a.local - b.local);
    return reports.filter(({ slot }, index) => index === 0 || reports[index - 1].slot !== slot);
  }
}
