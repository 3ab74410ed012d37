import { setting, type RecordBuffer } from '../rewrite/records';
import type { Shadow, Space } from './shadow';
import type { SharedVariable } from './shared-variable';

const MAX_WINDOWS = 16;

/** The last setting is left at 0, which the compiler cannot know. */
export const SETTINGS = { floor: 0, firstGroup: 1, firstWord: 2, zero: 3 };

/** Lays out both shadows. One that a binding cannot hold is covered a part at a time. */
export class ShadowWindows {
  readonly count: number;
  /** What is left unchecked. */
  readonly gaps: string[] = [];
  readonly #groupWords: number;
  readonly #groups: number;
  readonly #storageWords: number;
  readonly #overflowWords: Record<Space, number>;

  /** Nothing can be allocated in `records` afterwards. `task` ends a sentence, as in "checked for races". */
  constructor(
    records: RecordBuffer,
    readonly shadows: Record<Space, Shadow>,
    wordsPerCell: (variable: SharedVariable) => number,
    readonly task: string,
  ) {
    const { workgroup, storage } = shadows;
    this.#overflowWords = { workgroup: records.allocate(1), storage: records.allocate(1) };
    const [groupWords, storageWords] = [workgroup, storage].map(({ variables }) => {
      let words = 0;
      for (const variable of variables.values()) {
        variable.offset = words;
        words += variable.cells * wordsPerCell(variable);
      }
      return words;
    });
    const tracksStorage = storage.fits && storageWords < 2 ** 31;
    if (!tracksStorage && storageWords > 0)
      this.gaps.push(`The dispatch is too large for storage to be ${task}.`);
    if (!workgroup.fits)
      this.gaps.push(`Too many lines touch workgroup memory for it to be ${task}.`);

    // A cell that starts in the last word of a window reaches past its end.
    const overhang = Math.max(0, ...[...storage.variables.values()].map(wordsPerCell));
    const { groups } = workgroup;
    const total = groups * groupWords + (tracksStorage ? storageWords : 0);
    const room = Math.max(records.freeWords - groupWords - overhang, 1);
    const needed = Math.max(1, Math.ceil(total / room));
    this.count = Math.min(needed, MAX_WINDOWS);
    if (needed > this.count) {
      const share = Math.floor((100 * this.count) / needed);
      this.gaps.push(`Only the first ${share}% of the shared memory of this dispatch was ${task}.`);
    }
    this.#groupWords = groupWords;
    this.#groups = Math.ceil(groups / needed);
    this.#storageWords = tracksStorage ? Math.ceil(storageWords / needed) : 0;
    workgroup.start = records.scratch(this.#groups * groupWords);
    storage.start = records.scratch(this.#storageWords + overhang);
  }

  settings(window: number, floor = 0): number[] {
    return [floor, window * this.#groups, window * this.#storageWords];
  }

  begin(): string {
    const { workgroup, storage } = this.shadows;
    const words = `${this.#groupWords}u`;
    return `$zero = ${setting(SETTINGS.zero)};
  let $slot = $group - ${setting(SETTINGS.firstGroup)};
  ${workgroup.begin(`$slot * ${words}`, `select(0u, ${words}, $slot < ${this.#groups}u)`)}
  ${storage.begin(`0u - ${setting(SETTINGS.firstWord)}`, `${this.#storageWords}u`)}`;
  }

  declarations(): string {
    const own = Object.values(this.shadows).map((shadow) =>
      shadow.declarations(this.#overflowWords[shadow.space]),
    );
    return `var<private> $zero: u32;${own.join('')}`;
  }

  /** What a launch that left these words did not check. */
  gapsOf(words: Uint32Array): string[] {
    return Object.values(this.shadows)
      .filter(({ space }) => words[this.#overflowWords[space]] > 0)
      .map(
        ({ space, barrierLimit }) =>
          `After its first ${barrierLimit} barriers, a workgroup's use of ${space} memory was not ${this.task}.`,
      );
  }
}
