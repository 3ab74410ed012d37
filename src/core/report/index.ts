import type { DetailApi, ErrorTile, RowDetail } from '../protocol/detail';
import type { Provenance, ProvenanceApi } from '../protocol/provenance';
import type { Result } from '../protocol/result';

const MAPPED_ROWS = 12;
const MAP_CELLS = { cellRows: 48, cellColumns: 160 };

export interface Evidence {
  row: number;
  detail: RowDetail;
  tile: ErrorTile;
}

/** One run of a case, or one diff. */
export interface Subject {
  name: string;
  runId: string;
  result: Result;
  stepName?: string;
}

export interface ReportSection extends Subject {
  provenance: Provenance;
  evidence: Evidence[];
}

/** The failing rows that get an error map: those with a fault of their own first. */
function mappedRows({ rows }: Result): number[] {
  const failing = [...rows.keys()].filter((index) => rows[index].verdict === 'fail');
  const isInherited = (index: number): number => Number(rows[index].origin === 'inherited');
  return failing.sort((a, b) => isInherited(a) - isInherited(b)).slice(0, MAPPED_ROWS);
}

/** Asks the engine for all that a report shows, while it still keeps the run. */
export async function gatherSection(
  engine: Pick<DetailApi, 'rowDetail' | 'errorTile'> & ProvenanceApi,
  subject: Subject,
): Promise<ReportSection> {
  const { runId, result } = subject;
  const evidence: Evidence[] = [];
  for (const row of mappedRows(result)) {
    const detail = await engine.rowDetail({ runId, row });
    if (!detail) continue;
    const { rows, columns } = detail.map;
    const viewport = { row: 0, column: 0, rows, columns, ...MAP_CELLS };
    evidence.push({ row, detail, tile: await engine.errorTile({ runId, row }, viewport) });
  }
  return { ...subject, evidence, provenance: await engine.provenance(runId) };
}

export const foreignInputs = ({ inputs }: Provenance): string[] =>
  inputs.filter(({ foreign }) => foreign).map(({ path }) => path);
