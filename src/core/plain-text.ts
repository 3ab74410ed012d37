/** Spells out control and direction characters, so that a name from a file cannot drive a terminal or pose as another. */
export const plainText = (text: string): string =>
  text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
