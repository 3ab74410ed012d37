import { shallowReactive, shallowRef } from 'vue';
import { findingsOf } from '../../../core/errors';

export interface Question<Choice extends string = string> {
  title: string;
  /** One paragraph each. */
  lines: string[];
  /** The first is the default. Cancel is added where there are any, else Close. */
  choices?: Choice[];
}

export interface PickItem {
  label: string;
  detail?: string;
  /** Shown at the right: a key, or a word such as `current`. */
  hint?: string;
}

export interface Pick<Item extends PickItem = PickItem> {
  title: string;
  items: Item[];
  /** Makes one more item of whatever is typed. */
  typed?: { placeholder: string; item: (text: string) => Item };
}

/** Asked one at a time, oldest first. */
export const questions = shallowReactive<(Question & { answer: (choice?: string) => void })[]>([]);

export const currentPick = shallowRef<Pick & { answer: (item?: PickItem) => void }>();

/** Gives the choice, or undefined if the user backs out. */
export function ask<Choice extends string>(
  question: Question<Choice>,
): Promise<Choice | undefined> {
  return new Promise((resolve) => {
    const answer = (choice?: string) => {
      questions.shift();
      resolve(choice as Choice | undefined);
    };
    questions.push({ ...question, answer });
  });
}

/** A list that the user filters by typing, as in the command palette. */
export function pickFrom<Item extends PickItem>(pick: Pick<Item>): Promise<Item | undefined> {
  currentPick.value?.answer();
  return new Promise((resolve) => {
    const answer = (item?: PickItem) => {
      currentPick.value = undefined;
      // Closing gives the focus back, and what was picked may want to move it after that.
      setTimeout(() => setTimeout(() => resolve(item as Item | undefined)));
    };
    currentPick.value = { ...pick, answer };
  });
}

export function showError(error: unknown, title = 'That did not work'): void {
  const lines = findingsOf(error).map(({ message }) => message);
  if (!questions.some((question) => String(question.lines) === String(lines)))
    void ask({ title, lines });
}
