import type { RowAddress, RowDetail } from '../../../../core/protocol/detail';
import { engine } from '../../bridge';
import { useQuery, type Query } from '../../components/use-query';
import { useTableStore } from '../../stores/table';

/** Of the selected row. The address comes with it, so that a map is never asked for in another row's size. */
export function useEvidence(): Query<{ address: RowAddress; detail: RowDetail } | null> {
  const table = useTableStore();
  return useQuery(async () => {
    const address = { runId: table.runId ?? '', row: table.selectedIndex };
    const detail = await engine.rowDetail(address);
    return detail && { address, detail };
  });
}
