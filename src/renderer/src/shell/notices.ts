import { refAutoReset } from '@vueuse/core';

const NOTICE_MS = 6000;

export const notice = refAutoReset('', NOTICE_MS);

/** A few words in the status bar, for what needs no answer. */
export function notify(message: string): void {
  notice.value = message;
}
