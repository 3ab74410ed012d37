import { expect, test } from 'vitest';
import { followLine } from '../../src/renderer/src/features/probe/follow-line';

const lines = (text) => text.replaceAll('|', '\n');

test.each([
  ['a line inserted above', 'new;|a;|s *= 2;|c;', 3],
  ['a line removed above', 's *= 2;|c;', 1],
  ['a line inserted below', 'a;|s *= 2;|new;|c;', 2],
  ['edits above and below at once', 'new;|a;|  s *= 2;|d;', 3],
  ['a move', 'a;|c;|s *= 2;', 3],
  ['an edit within it', 'a;|s *= 20;|c;', 2],
  ['a break within it', 'a;|s *=|2;|c;', 2],
  ['its removal', 'a;|c;', undefined],
  ['its being blanked', 'a;| |c;', undefined],
  ['a rewrite of it and its neighbour', 'b;|t = 1;|c;', undefined],
  ['two copies among other edits', 'b;|s *= 2;|s *= 2;|d;', undefined],
])('line 2 after %s', (_, after, line) => {
  expect(followLine(lines('a;|s *= 2;|c;'), lines(after), 2, 's *= 2;')).toBe(line);
});

test.each([
  ['a;|s += 1;s *= 2;|c;', 'a;|s += 1;|s *= 2;|c;', 3],
  ['a;|// twices *= 2;|c;', 'a;|// twice|s *= 2;|c;', 3],
  ['a;|s *= 2; s += 1;|c;', 'a;|s *= 2;|s += 1;|c;', 2],
])('a line that was typed onto is followed to its own half: %s', (before, after, line) => {
  expect(followLine(lines(before), lines(after), 2, '  s *= 2;')).toBe(line);
});
