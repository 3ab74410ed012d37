import { statSync } from 'node:fs';
import type { Pair } from '../../core/compare/pair';
import { sideNotes } from '../../core/diff/side-notes';
import { matchName } from '../../core/diff/name-patterns';
import { pairNames, type NamePair, type Side } from '../../core/diff/pairing';
import { fileName, findingsOf, InputError } from '../../core/errors';
import { pickTensor } from '../../core/formats/capture';
import { pairQuantities } from '../../core/formats/columns';
import type { DiffRequest, DiffRow } from '../../core/protocol/diff';
import type { Finding, Result } from '../../core/protocol/result';
import { elementCount, type Tensor } from '../../core/tensor/tensor';
import { CompareThreads } from './compare-threads';
import type { EngineContext } from './context';
import { onFile, type FileSource } from './file-source';
import { Files, splitReference, type OpenCapture } from './files';

interface Missing {
  side: DiffRow['missingFrom'];
  reason: string;
  count: number;
}

export type PlannedRow = { names: Pick<DiffRow, 'tensor' | 'refTensor'> } & (
  { pair: Pair; missing?: never } | { pair?: never; missing: Missing }
);

export interface DiffPlan {
  rows: PlannedRow[];
  /** What the readers assumed, and the tensors that they could not read. */
  findings: Finding[];
  order: Result['order'];
  shards: string[];
  files?: FileSource[];
}

interface OpenSide extends Side {
  capture: OpenCapture;
  tensors: Map<string | undefined, Tensor>;
}

async function openSide(context: EngineContext, reference: string, request: DiffRequest) {
  const { path, name } = splitReference(reference);
  // Threads start while the headers are read, on the guess that the file is all f32.
  const stats = name === undefined ? onFile(path, () => statSync(path)) : undefined;
  context.service(CompareThreads).expect((stats?.size ?? 0) / 4);
  const capture = await context
    .service(Files)
    .open(path, { raw: request.raw, layout: request.layout });
  const picked = name === undefined ? undefined : pickTensor(capture, name).name;
  const tensors = new Map(capture.tensors.map((tensor) => [tensor.name, tensor]));
  return { capture, picked, tensors };
}

function rowNames(got: OpenSide, ref: OpenSide, names: NamePair): PlannedRow['names'] {
  const [tensor = ''] = [names.got, names.ref].filter((name) => name !== undefined);
  if (names.ref === undefined || names.ref === tensor || ref.capture.unnamed) return { tensor };
  return got.capture.unnamed ? { tensor: names.ref } : { tensor, refTensor: names.ref };
}

/** A row for each quantity of a table, since large ones would hide the errors of small ones. */
function byQuantity(row: PlannedRow, ignore: string[] = []): PlannedRow[] {
  const { names, pair } = row;
  const quantities = pair ? pairQuantities(pair.got, pair.ref) : [];
  if (!pair || quantities.length === 0) return [row];
  const rows = quantities
    .map(({ name, ...sides }) => ({
      names: { ...names, tensor: `${names.tensor}:${name}` },
      pair: { ...pair, ...sides },
    }))
    .filter((each) => !ignore.some((pattern) => matchName(pattern, each.names.tensor)));
  if (rows.length > 0) return rows;
  throw new InputError({
    problem: `Nothing to compare: every column of ${names.tensor} is ignored`,
  });
}

export async function planDiff(context: EngineContext, request: DiffRequest): Promise<DiffPlan> {
  const got: OpenSide = await openSide(context, request.got, request);
  const ref: OpenSide = await openSide(context, request.ref, request);
  const captures = [got.capture, ref.capture];
  const findings = sideNotes(got.capture, ref.capture);
  const find = ({ capture, tensors }: OpenSide, name?: string): Tensor | undefined =>
    name === undefined ? undefined : (tensors.get(name) ?? pickTensor(capture, name));

  function planRow(pair: NamePair): PlannedRow {
    const names = rowNames(got, ref, pair);
    const [actual, wanted] = [find(got, pair.got), find(ref, pair.ref)];
    if (actual && wanted) {
      const sameSource = got.capture.identity(actual) === ref.capture.identity(wanted);
      return {
        names,
        pair: { got: actual, ref: wanted, limits: request.limits ?? {}, sameSource },
      };
    }
    const lacking = actual
      ? `the reference, ${fileName(ref.capture.path)}`
      : fileName(got.capture.path);
    const count = elementCount((actual ?? wanted)?.shape ?? []);
    const side = actual ? 'ref' : 'got';
    return { names, missing: { side, reason: `It is missing from ${lacking}.`, count } };
  }

  const pairs = pairNames(got, ref, request);
  const rows = pairs.flatMap((pair) => {
    try {
      return byQuantity(planRow(pair), request.ignore);
    } catch (error) {
      // A type that cannot be read must hide no other tensor, and must not pass either.
      findings.push(...findingsOf(error));
      return [];
    }
  });
  const isOneTable = pairs.length === 1 && rows.length > 1;
  const isRecorded = isOneTable || captures.some(({ order }) => order === 'recorded');
  const shards = captures
    .filter(({ format }) => format !== 'folder')
    .flatMap(({ tensors }) => tensors.flatMap(({ source }) => source.region?.path ?? []));
  const order = isRecorded ? 'recorded' : 'natural';
  return {
    rows,
    findings,
    order,
    shards: [...new Set(shards)],
    files: captures.flatMap(({ sources }) => sources),
  };
}
