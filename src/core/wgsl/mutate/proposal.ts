import type { Operator } from '../../protocol/mutate';
import type { Range } from '../shader';

/** New text, and ranges of the shader that are kept as their author wrote them. */
export type Code = (string | Range)[];

/** One fault, before it is mapped to the files as written. */
export interface Proposal {
  operator: Operator;
  at: Range;
  code: Code;
  /** What a description quotes, where the replaced text alone would say too little. */
  within?: Range;
  dropped?: Range;
}

export const code = (texts: TemplateStringsArray, ...parts: (string | Range | Code)[]): Code =>
  texts.flatMap((text, index) => [text, parts.at(index) ?? []].flat());
