/** A fault in a directive or a macro. The preprocessor adds the place. */
export class DirectiveError extends Error {}

export const WORD = /\p{XID_Continue}+/gu;
export const NAME = /^[\p{XID_Start}_]\p{XID_Continue}*/u;

const MAX_DEPTH = 100;
const MAX_CHARACTERS = 16 * 2 ** 20;

/** Counts the text that one shader reads and generates, so that a bomb is refused early. */
export class Budget {
  #left = MAX_CHARACTERS;

  spend(characters: number): void {
    this.#left -= characters;
    if (this.#left >= 0) return;
    throw new DirectiveError(
      `Macros and includes grow this shader past the limit of ${MAX_CHARACTERS / 2 ** 20} Mi characters.`,
    );
  }
}

/** Macros without arguments. Those of the host beat the file's own `#define` and `#undef`. */
export class Macros {
  /** The names that conditions have looked at. */
  readonly tested = new Set<string>();
  readonly #values: Map<string, string>;
  readonly #fromHost: Set<string>;
  readonly #expanded = new Map<string, string>();
  readonly #open: string[] = [];

  constructor(
    defines: Record<string, string>,
    readonly budget: Budget,
    readonly switchedOff: readonly string[] = [],
  ) {
    this.#values = new Map(Object.entries(defines));
    this.#fromHost = new Set(this.#values.keys());
  }

  /** An undefined value removes the macro. */
  set(name: string, value: string | undefined): void {
    if (this.#fromHost.has(name)) return;
    if (value === undefined) this.#values.delete(name);
    else this.#values.set(name, value);
    this.#expanded.clear();
  }

  /** The unexpanded value, for a condition. */
  test(name: string): string | undefined {
    this.tested.add(name);
    return this.switchedOff.includes(name) ? undefined : this.#values.get(name);
  }

  /** Runs `work` on a macro's value, and refuses a macro that leads back to itself. */
  within<T>(name: string, work: () => T): T {
    if (this.#open.includes(name)) {
      const cycle = [...this.#open.slice(this.#open.indexOf(name)), name].join(' → ');
      throw new DirectiveError(`The macro ${name} expands to itself: ${cycle}.`);
    }
    if (this.#open.length >= MAX_DEPTH) {
      throw new DirectiveError(`Macros nest deeper than the limit of ${MAX_DEPTH}.`);
    }
    this.#open.push(name);
    try {
      return work();
    } finally {
      this.#open.pop();
    }
  }

  /** The full expansion, or undefined where the word is no macro. */
  expand(word: string): string | undefined {
    const value = this.#values.get(word);
    if (value === undefined) return undefined;
    let text = this.#expanded.get(word);
    if (text === undefined) {
      // A lookup costs as much as several characters, even where it yields none.
      this.budget.spend(16 + value.length);
      text = this.within(word, () => value.replace(WORD, (inner) => this.expand(inner) ?? inner));
      this.#expanded.set(word, text);
    }
    this.budget.spend(text.length);
    return text;
  }

  /** Every macro, expanded. One that cannot expand did no harm, since nothing used it. */
  final(): Record<string, string> {
    return Object.fromEntries(
      [...this.#values].map(([name, value]) => {
        try {
          return [name, this.expand(name) ?? value];
        } catch (error) {
          if (error instanceof DirectiveError) return [name, value];
          throw error;
        }
      }),
    );
  }
}
