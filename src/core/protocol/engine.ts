import type { AuthoringApi } from './authoring';
import type { BesideApi } from './beside';
import type { BindingApi } from './binding';
import type { BenchApi } from './bench';
import type { CaptureApi } from './capture';
import type { DetailApi } from './detail';
import type { DiffApi } from './diff';
import type { ListingApi } from './listing';
import type { MutateApi } from './mutate';
import type { PinsApi } from './pins';
import type { ProbeApi } from './probe';
import type { ProposalApi } from './proposals';
import type { ProvenanceApi } from './provenance';
import type { RunApi } from './run';
import type { SanitizerApi } from './sanitizer';
import type { SweepApi } from './sweep';

/** Raised whenever a request or a result changes shape. */
export const PROTOCOL_VERSION = 1;

/** Everything that a front can ask of the engine. Arguments and results are plain data. */
export interface Engine
  extends
    RunApi,
    AuthoringApi,
    BesideApi,
    DetailApi,
    ProvenanceApi,
    DiffApi,
    CaptureApi,
    ListingApi,
    SanitizerApi,
    ProbeApi,
    MutateApi,
    SweepApi,
    ProposalApi,
    PinsApi,
    BindingApi,
    BenchApi {}

export interface Progress {
  lane: string;
  label: string;
  done: number;
  total: number;
}

/** What the engine tells a front unasked. */
export interface EngineEvents {
  progress(progress: Progress): void;
}
