import type { RunRequest } from './run';

/** What a case holds in place of a value that is still to be filled in. Such a case never runs. */
export const MISSING = '???';

/** The comment that marks a value as a guess, with the reason after it. */
export const GUESS_MARK = /^guess\b:?\s*/;

export interface FormOption {
  label: string;
  text: string;
}

/** One value of a case file. */
export interface FormField {
  path: (string | number)[];
  section: 'Kernel' | 'Tensors' | 'Values' | 'Dispatch' | 'Switches';
  label: string;
  /** Its WGSL type, or its part in the stage. */
  about?: string;
  /** A `choice` turns one switch on. A `list` is typed with commas. */
  control: 'text' | 'list' | 'switch' | 'choice';
  options?: FormOption[];
  /** `unset`: the file lacks it, and need not have it. */
  state: 'given' | 'guess' | 'missing' | 'unset';
  /** As the file spells it. Empty where it is missing or unset. */
  text: string;
  /** Why it was guessed, or what belongs here. */
  note?: string;
  /** What the text comes to: the number of an expression, or the type of a tensor. */
  result?: string;
  line: number;
}

/** One dispatch of a case. */
export interface KernelAddress {
  stage: number;
  pass: number;
}

export interface CaseForm {
  kernels: (KernelAddress & { label: string })[];
  fields: FormField[];
  /** Dumps that are at hand and bound to nothing. */
  unusedDumps: string[];
}

export interface InitRequest {
  kernel: string;
  /** Files, folders or `file#name` tensors, by absolute path. */
  dumps: string[];
  /** An empty text turns a switch on. */
  defines?: Record<string, string>;
  entry?: string;
  include?: string[];
  texts?: Record<string, string>;
}

export interface FormRequest extends Pick<RunRequest, 'case' | 'texts'>, KernelAddress {
  /** Dumps to offer, beside those that the case names. */
  dumps: string[];
}

export interface FormEdit {
  /** Each loses its mark. An empty text takes the value out, and no text confirms it as it is. */
  values?: { path: FormField['path']; text?: string }[];
  /** Further dumps, which fill in what they can. */
  dumps?: string[];
}

export interface AuthoringApi {
  /** The case for a kernel and its dumps, and where it belongs. Nothing is written. */
  proposeCase(request: InitRequest): Promise<{ path: string; text: string }>;
  caseForm(request: FormRequest): Promise<CaseForm>;
  /** The text of the case with the edit, and with what follows from it. Comments stay. */
  editCase(request: FormRequest, edit: FormEdit): Promise<string>;
}
