export interface InputRecord {
  path: string;
  bytes: number;
  /** Of an unsaved text where one ran. Null for a file too large to read for its hash alone. */
  sha256: string | null;
  /** The case drew it in from outside its folder, and it is no kernel and was not named by the user. */
  foreign: boolean;
}

/** What a result was made with and from. */
export interface Provenance {
  versions: Record<string, string>;
  inputs: InputRecord[];
}

export interface ProvenanceApi {
  /** Rejects where a file has changed since the run. A run that kept nothing has no inputs. */
  provenance(runId: string, settings?: { hashes?: boolean }): Promise<Provenance>;
}
