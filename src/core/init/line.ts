import { MISSING, type FormField } from '../protocol/authoring';

/** One value that a kernel needs of its case, and what `init` would write there. */
export interface Line extends Pick<FormField, 'path' | 'section' | 'label' | 'about' | 'options'> {
  control?: FormField['control'];
  /** Unset where the case needs nothing here. */
  value?: unknown;
  /** Set for a guess: its reason. For what is missing: what belongs here. */
  note?: string;
  /** The user may take it out. */
  isOptional?: boolean;
  /** Written only into a new case. */
  atFirst?: boolean;
  /** The tensor whose type the form shows beside it. */
  tensor?: string;
}

export const missing = (note: string): Pick<Line, 'value' | 'note'> => ({ value: MISSING, note });

export const optionsOf = (texts: string[]): Line['options'] =>
  texts.map((text) => ({ label: text, text }));
