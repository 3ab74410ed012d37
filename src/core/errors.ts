import type { Finding } from './protocol/result';

/** A reason why work could not be done. Its findings are plain data, so they cross any channel. */
export class KernelscopeError extends Error {
  readonly findings: Finding[];

  constructor(...findings: Finding[]) {
    super(findings.map((finding) => finding.message).join('\n'));
    this.findings = findings;
  }
}

export interface Location {
  file?: string;
  line?: number;
  column?: number;
}

export interface InputProblem extends Location {
  /** The key, tensor or field within the file. */
  place?: string;
  problem?: string;
  expected?: string;
  found?: string;
  remedy?: string;
}

/** The last part of a path, on any platform. */
export const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export class InputError extends KernelscopeError {
  constructor({ place, problem, expected, found, remedy, ...location }: InputProblem) {
    const subject = [location.file && fileName(location.file), place].filter(Boolean).join(', ');
    const mismatch = [expected && `expected ${expected}`, found && `found ${found}`]
      .filter(Boolean)
      .join(', ');
    const statement = [subject, problem, mismatch].filter(Boolean).join(': ');
    const message = [statement.replace(/(?<![.?])$/, '.'), remedy].filter(Boolean).join(' ');
    super({ kind: 'input', message, ...location });
  }
}

/** A file cannot be opened, or a name stands for nothing, so what was asked for was never tried. */
export class UnavailableInput extends InputError {}

export function findingsOf(error: unknown): Finding[] {
  if (error instanceof KernelscopeError) return error.findings;
  return [{ kind: 'input', message: error instanceof Error ? error.message : String(error) }];
}
