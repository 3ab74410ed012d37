import type { Dump } from './dumps';

export const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

export const REFERENCE_WORDS = 'want expected expect ref reference golden gold'.split(' ');
export const SAYS_REFERENCE = 2;

/** The first row with a word of the name counts. */
const STANDINGS: [standing: number, words: string[]][] = [
  [SAYS_REFERENCE, REFERENCE_WORDS],
  [1, 'truth correct oracle baseline cpu host torch pytorch numpy np jax'.split(' ')],
  [-2, 'got actual gpu webgpu wgsl kernel shader mine ours'.split(' ')],
  [-1, 'out output result'.split(' ')],
];

export function standingOfName(name: string): number {
  const words = wordsOf(name);
  return STANDINGS.find(([, known]) => known.some((word) => words.includes(word)))?.[0] ?? 0;
}

/** How far a dump claims to be trusted, by its name or else its path. Below 0, it may be the kernel's own output. */
export const standingOf = ({ name, reference }: Dump): number =>
  standingOfName(name) || standingOfName(reference);
