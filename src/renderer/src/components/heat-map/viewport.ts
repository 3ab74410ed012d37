import { computed, ref, watch, type ComputedRef, type Ref } from 'vue';
import type { Area, Cell } from './types';

const MAX_CELL_PX = 64;

interface Extent {
  rows: number;
  columns: number;
}

export interface Viewport {
  area: ComputedRef<Area>;
  zoom: Ref<number>;
  /** `x` and `y` are the shares of the plot, from 0 to 1, that stay where they are. */
  zoomBy(factor: number, x: number, y: number): void;
  panBy(x: number, y: number): void;
  reveal(cell: Cell): void;
}

export const span = ([start, end]: [number, number]): number => end - start;

const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(max, value));

/** Zooming narrows the more crowded axis first, so a 4 by 2560 tensor keeps its four rows. */
export function useViewport(extent: () => Extent, plotPx: () => number[]): Viewport {
  const zoom = ref(1);
  const corner = ref<Cell>({ row: 0, column: 0 });

  const fittedCellPx = computed(() =>
    Math.min(plotPx()[0] / extent().columns, plotPx()[1] / extent().rows),
  );
  const area = computed<Area>(() => {
    const range = (start: number, px: number, total: number): [number, number] => {
      const size = clamp(Math.round(px / (fittedCellPx.value * zoom.value)), 1, total);
      const first = clamp(Math.round(start), 0, total - size);
      return [first, first + size];
    };
    return {
      rows: range(corner.value.row, plotPx()[1], extent().rows),
      columns: range(corner.value.column, plotPx()[0], extent().columns),
    };
  });

  function moveTo(row: number, column: number): void {
    corner.value = {
      row: clamp(row, 0, extent().rows - span(area.value.rows)),
      column: clamp(column, 0, extent().columns - span(area.value.columns)),
    };
  }

  watch([() => extent().rows, () => extent().columns], () => (zoom.value = 1));

  return {
    area,
    zoom,
    zoomBy(factor, x, y) {
      const { rows, columns } = area.value;
      zoom.value = clamp(zoom.value * factor, 1, MAX_CELL_PX / fittedCellPx.value);
      moveTo(
        rows[0] + y * (span(rows) - span(area.value.rows)),
        columns[0] + x * (span(columns) - span(area.value.columns)),
      );
    },
    panBy(x, y) {
      const { row, column } = corner.value;
      moveTo(row + y * span(area.value.rows), column + x * span(area.value.columns));
    },
    reveal({ row, column }) {
      const { rows, columns } = area.value;
      moveTo(
        clamp(rows[0], row + 1 - span(rows), row),
        clamp(columns[0], column + 1 - span(columns), column),
      );
    },
  };
}
