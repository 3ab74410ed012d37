import type { Dispatch, Kernel, Launch, TensorType } from '../case/graph';
import type { Assessment } from '../compare';
import type { Pair } from '../compare/pair';
import type { Limits } from '../protocol/limits';
import type { CauseKind, Finding } from '../protocol/result';
import type { Tensor } from '../tensor/tensor';
import type { Shader } from '../wgsl/shader';
import type { Allowance } from './budget';
import type { Numbers } from './numbers';

/** A tensor that a stage reads, as it found it. */
interface StageInput {
  name: string;
  tensor: Tensor;
  /** Parts of it were never written, or differ between runs. */
  isUnsound: boolean;
}

/** A tensor that the row's values could have been made of. */
export interface Operand extends TensorType {
  /** `held` is what the row's own tensor held when the stage began. */
  role: 'read' | 'unused' | 'held';
  tensor(): Promise<Tensor>;
}

/** Other contents for the inputs of a stage, or for `only` one. */
export interface InputEdit {
  /** Tells this edit from any other. */
  key: unknown;
  only?: string;
  edit: (tensor: Tensor) => Promise<Tensor>;
}

/** A change to a stage, to see what its output does. */
export interface Experiment {
  editKernel?: (kernel: Kernel) => Shader;
  editWorkgroups?: (dispatch: Dispatch) => Dispatch['workgroups'];
  editInputs?: InputEdit;
  swapInputs?: [string, string];
}

/** What a run knows of the stage behind a row. */
export interface StageFacts {
  launch: Launch;
  /** The buffer that holds the row's tensor. */
  buffer?: string;
  params: Record<string, number>;
  subgroupSizes: [min: number, max: number] | null;
  /** Set where identical launches gave different bits: the row's tensor in two of them. */
  reruns?: [Tensor, Tensor?];
  inputTypes: TensorType[];
  /** May have to fetch them from the device. */
  inputs(): Promise<StageInput[]>;
  /** What the row's tensor held when the stage began, unless that was poison. */
  before(): Promise<Tensor | undefined>;
  operands(): Operand[];
  /** The reference for edited inputs. Undefined where it is not made from them, as a file is not. */
  referenceFor(edit: InputEdit): Promise<Tensor | undefined>;
  /** The row's tensor after an experiment, or undefined where that is too costly or cannot run. */
  rerun(experiment: Experiment): Promise<Tensor | undefined>;
}

/** One failing row. */
export interface Subject extends Allowance {
  /** Unset for a row that checks no likeness of two tensors, such as a condition. */
  pair?: Pair;
  assess: (pair: Pair) => Promise<Assessment>;
  /** Limits as the user would type them. */
  spell(limits: Limits): string;
  stage?: StageFacts;
  signal?: AbortSignal;
}

/** How well a cause accounts for its row. The lower, the better. */
export const STANDING = {
  /** Seen directly, as poison or NaN is. */
  observed: 0,
  /** One correction makes the row pass, which ends the search. */
  proven: 1,
  /** Read from the kernel's source. */
  suspected: 2,
  /** The row passes without one part of it, or with a correction for each part. */
  confined: 3,
  partial: 4,
} as const;

export interface Cause extends Pick<Finding, 'message' | 'regions' | 'file' | 'line' | 'column'> {
  kind: CauseKind | 'note';
  standing: (typeof STANDING)[keyof typeof STANDING];
  /** Orders causes of one standing: the share of the row that it concerns, or that it leaves. */
  breadth?: number;
  /** The correction also turns every NaN and infinity into the right value. */
  mendsNonFinite?: boolean;
  /** It is named only after a search has found nothing else. */
  isLastResort?: boolean;
  /** Tests this very hypothesis on another row of the same shape, without a search. */
  retest?: Detector;
}

export interface Evidence extends Subject {
  /** Unset where no elements were compared. */
  numbers?: Numbers;
  /** What earlier detectors have found. */
  found: readonly Cause[];
}

export type Detector = (evidence: Evidence) => Promise<Cause | undefined>;

export const isProven = ({ found }: Evidence): boolean =>
  found.some(({ standing }) => standing === STANDING.proven);

/** Something already accounts for every wrong value. That reruns differ accounts for none. */
export const isExplained = ({ found }: Evidence): boolean =>
  found.some(({ kind, standing }) => kind !== 'nondeterministic' && standing <= STANDING.confined);

/** The share of a row beyond which a region says more of what is spared than of the fault. */
const WIDE_REGION = 0.5;

/** Explained by more than a wide region, such as all but position 0. */
export const isUnderstood = (evidence: Evidence): boolean =>
  isExplained({
    ...evidence,
    found: evidence.found.filter(
      ({ kind, breadth = 0 }) => kind !== 'region' || breadth <= WIDE_REGION,
    ),
  });

/** A detector that looks for a correction, and so has nothing to do once one is proven. */
export const correcting =
  (detect: (numbers: Numbers, evidence: Evidence) => Promise<Cause | undefined>): Detector =>
  async (evidence) =>
    evidence.numbers && !isProven(evidence) ? detect(evidence.numbers, evidence) : undefined;
