/** JSON has no NaN or infinity, so those travel as words. */
export type Figure = number | 'NaN' | 'Infinity' | '-Infinity';

export type ErrorKind = 'input' | 'compile' | 'device' | 'timeout';

const CAUSE_KINDS = [
  'unwritten',
  'reads-output',
  'non-finite',
  'transposed',
  'shifted',
  'scaled',
  'permuted',
  'region',
  'precision',
  'nondeterministic',
  'subgroup-size',
] as const;

export type CauseKind = (typeof CAUSE_KINDS)[number];

export type SanitizerKind = 'out-of-bounds' | 'race' | 'uninitialized' | 'first-non-finite';

/** `vacuous` says why a check could not have failed; `note` accuses nothing. */
export type FindingKind = ErrorKind | CauseKind | SanitizerKind | 'vacuous' | 'note';

/** One invocation of a compute shader, by WGSL's three ids. */
export interface Invocation {
  global: [x: number, y: number, z: number];
  workgroup: [x: number, y: number, z: number];
  local: [x: number, y: number, z: number];
}

export interface Finding {
  kind: FindingKind;
  /** Whole sentences. Reports put `file:line:column` in front, so it does not repeat the line. */
  message: string;
  stage?: string;
  /** The index in `Result.rows` of the row that this is about. */
  row?: number;
  file?: string;
  /** Lines and columns count from 1, in the file as the user wrote it. */
  line?: number;
  column?: number;
  /** The other access of a race. */
  related?: { file: string; line: number; column: number };
  /** The invocation that the sanitizer caught. */
  invocation?: Invocation;
  /** Where a cause shows on its row's error map. */
  regions?: MapRegion[];
}

/** A rectangle of the error map, in elements. With `period`, it repeats every so many columns. */
export interface MapRegion {
  row: number;
  column: number;
  rows: number;
  columns: number;
  period?: number;
}

export type RowVerdict = 'pass' | 'fail' | 'vacuous' | 'info';

/** What the comparator measures on one pair of tensors. */
export interface Comparison {
  verdict: RowVerdict;
  /** Why the row is vacuous or fails, or that it passes only by its own limits: one sentence. */
  reason?: string;
  count: number;
  mismatches: number;
  unwritten: number;
  relL1: Figure;
  relRms: Figure;
  maxAbs: Figure;
  meanAbsRef: Figure;
  nonFinite: { got: number; ref: number };
  /** Left out of a row that compares no tensors, like `maxUlp`. */
  cosine?: Figure;
  /** The largest distance in steps of the coarser type. */
  maxUlp?: Figure;
  /** Set where the row tests a condition: its text, or its function. */
  condition?: string;
  /** The limits in a few characters, and the limit on relative L1 where there is one. */
  limit: { text: string; relL1: number | null };
}

/** What names a row. */
export type RowName = Pick<Row, 'stage' | 'tensor' | 'step' | 'arm'>;

/** One of a rival's edits, at its line in the file as it stands. */
export interface RivalEdit {
  file: string;
  line: number;
  replace: string;
  with: string;
}

/** A wrong variant that the case must catch, or one that it must refuse. */
export interface Challenge {
  kind: 'rival' | 'refusal';
  /** Where the case file declares it. */
  line: number;
  edits: RivalEdit[];
  /** Whatever else it changes, one item each, such as `SLOTS = 5`. */
  settings: string[];
  /** The row that caught it, whose figures and tensors this row shows. */
  catcher?: RowName;
  /** Why that row failed, or the words of the refusal. */
  evidence?: string;
  /** Set where an edit no longer fits its file, so that nothing ran. The row is `vacuous`. */
  stale?: true;
}

export interface Row extends Comparison {
  stage: string | null;
  tensor: string;
  /** Counts from 0. */
  step: number;
  /** Set where the case has several arms. */
  arm?: string;
  origin: 'introduced' | 'inherited' | null;
  /** Set for a rival or a refusal. `stage` is then its kind, and `tensor` its name. */
  challenge?: Challenge;
  /** Set where one side of a diff lacks the tensor. */
  missingFrom?: 'got' | 'ref';
}

export interface AdapterSummary {
  name: string;
  driver: string;
  software: boolean;
  subgroupSizes: [min: number, max: number] | null;
}

export interface Result {
  version: 1;
  verdict: 'pass' | 'fail' | 'error';
  /** By step, then in stage order. */
  rows: Row[];
  firstFailure: Row | null;
  findings: Finding[];
  adapter?: AdapterSummary;
  /** The sanitizer's own verdict, where it ran. */
  sanitizer?: Result['verdict'];
  /** Of a diff: whether rows follow the run order that a file records, or their names. */
  order?: 'recorded' | 'natural';
}

export const toFigure = (value: number): Figure =>
  Number.isFinite(value) ? value : (String(value) as Figure);

export const isFailure = ({ verdict }: Pick<Comparison, 'verdict'>): boolean =>
  verdict === 'fail' || verdict === 'vacuous';

/** What a finding says, apart from its figures. */
export const gistOf = ({ message }: Pick<Finding, 'message'>): string =>
  message.replace(/[^a-z]+/gi, ' ');

export const isCause = ({ kind }: Finding): boolean => CAUSE_KINDS.some((cause) => cause === kind);

/** A note on a file or on the whole run, which matters less than what is said of a row. */
export const isGeneralNote = ({ kind, row, line }: Finding): boolean =>
  kind === 'note' && row === undefined && line === undefined;

export const errorResult = (findings: Finding[]): Result => ({
  version: 1,
  verdict: 'error',
  rows: [],
  firstFailure: null,
  findings,
});

export const worstVerdict = (verdicts: readonly Result['verdict'][]): Result['verdict'] =>
  (['error', 'fail'] as const).find((worst) => verdicts.includes(worst)) ?? 'pass';
