import type { AdapterDetails } from './run';

export interface LayoutEntry {
  group: number;
  binding: number;
  type: 'uniform' | 'storage' | 'read-only-storage';
}

export interface PipelineSpec {
  key: string;
  text: string;
  entry: string;
  constants: Record<string, number>;
  layout: LayoutEntry[];
}

/** A number is an index into `Plan.buffers`. A text is the key of a resident input. */
export type BufferId = number | string;

export interface PlanRange {
  buffer: BufferId;
  offset: number;
  size: number;
}

export type Command =
  | { op: 'fill'; to: PlanRange; word: number }
  | { op: 'copy'; from: PlanRange; to: PlanRange }
  | {
      op: 'dispatch';
      pipeline: string;
      /** In the order of the pipeline's layout. */
      bindings: PlanRange[];
      workgroups: [number, number, number] | PlanRange;
    }
  /** `twin` is the number of an earlier read. If this one equals it, the bytes are not sent again. */
  | { op: 'read'; from: PlanRange; twin?: number };

export interface Plan {
  /** The sizes of the working buffers. */
  buffers: number[];
  /** Each batch is submitted on its own, so that one that never ends can be named. */
  batches: Command[][];
}

/** A command that sends nothing back. */
export type Step = Exclude<Command, { op: 'read' }>;

export interface TimedSubject {
  before: Step[];
  /** Its dispatches are on the clock. */
  timed: Step[];
}

export interface TimingPlan extends Pick<Plan, 'buffers'> {
  setup: Step[];
  subjects: TimedSubject[];
  /** Fixed work that touches no memory, whose time shows the GPU's clock. Unset for a CPU. */
  pacer?: Step[];
  /** Sampling ends once every median is this sure, or after these seconds. */
  spread: number;
  seconds: number;
}

export interface Timings {
  /** Microseconds, by subject and then by round. */
  samples: number[][];
  /** The least share of its best speed that the GPU had meanwhile. */
  speed: number;
}

export interface CompileMessage {
  message: string;
  /** In UTF-16 units of the text. Unset where the pipeline, and not a place in the text, is at fault. */
  offset?: number;
}

export interface RunnerApi {
  /** Creates the device, with every feature and the highest limits. Null where there is no adapter. */
  open(flags: string[]): Promise<Omit<AdapterDetails, 'id'> | null>;
  /** Gives the errors. With none, the pipeline is kept under its key. */
  compile(pipeline: PipelineSpec): Promise<CompileMessage[]>;
  /** The errors of a text alone. */
  validate(text: string): Promise<CompileMessage[]>;
  upload(key: string, size: number, offset: number, bytes: Uint8Array): Promise<void>;
  /** Drops resident inputs and pipelines. */
  release(keys: string[]): Promise<void>;
  /** Gives the bytes of each read, or null for one that equals its twin. */
  execute(plan: Plan): Promise<(Uint8Array | null)[]>;
  /** Runs the subjects in turns. A subject is a batch. */
  time(plan: TimingPlan): Promise<Timings>;
}

export interface RunnerEvents {
  finishedBatches(count: number): void;
}
