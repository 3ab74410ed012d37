<script setup lang="ts">
import { computed } from 'vue';
import { ELEMENT_STATE, type RowAddress, type RowDetail } from '../../../../core/protocol/detail';
import { indexText } from '../../../../core/protocol/number-text';
import type { Comparison, MapRegion } from '../../../../core/protocol/result';
import { engine } from '../../bridge';
import HeatMap from '../../components/heat-map/HeatMap.vue';
import { byIndices } from '../../components/heat-map/naming';
import type {
  Area,
  ColorScale,
  PixelClass,
  Tile,
  TileRequest,
} from '../../components/heat-map/types';
import { useTableStore } from '../../stores/table';
import { palette } from '../../theme/palette';

/** More outlines than this would hide the map. */
const MAX_REPEATS = 48;
/** The smallest errors span many decades. They share a colour, and leave the ramp to the rest. */
const PALEST_SHARE = 0.2;

const {
  address,
  detail,
  comparison,
  difference = '|got − ref|',
} = defineProps<{
  address: RowAddress;
  detail: RowDetail;
  /** Set where the address is of no row of the table. */
  comparison?: Comparison;
  difference?: string;
}>();

const table = useTableStore();

/** The classes that this row can hold, each with the element states that it draws. */
const classes = computed(() => {
  const row = comparison ?? table.rows.at(address.row);
  const { ignored, pass, mismatch, readsOutput, unwritten } = ELEMENT_STATE;
  const total = detail.shape.reduce((count, size) => count * size, 1);
  const all: [PixelClass, states: number[], occurs: unknown][] = [
    [{ label: 'within limit', ramp: 'calm' }, [pass], !row?.count || row.mismatches < row.count],
    [{ label: 'mismatch', ramp: 'alarm' }, [mismatch, readsOutput], row?.mismatches],
    [{ label: 'unwritten', color: palette.value.text }, [unwritten], row?.unwritten],
    [{ label: 'ignored', color: palette.value.controlLine }, [ignored], row?.count !== total],
  ];
  return all.filter(([, , occurs]) => occurs);
});

const naming = computed(() => byIndices(detail));
const layoutText = computed(() => {
  if (detail.map.wrapped) return `, wrapped at ${detail.map.columns}`;
  return naming.value.rowSizes.length > 1 ? ', leading axes stacked' : '';
});

const scale = computed<ColorScale>(() => {
  const { bins } = detail.histogram;
  const max = bins.at(-1)?.to ?? 1;
  let fewer = PALEST_SHARE * bins.reduce((sum, { count }) => sum + count, 0);
  const palest = bins.find(({ count }) => (fewer -= count) < 0);
  const min = Math.max(palest?.from ?? 0, max * 2 ** -16);
  return { min, max, log: true, classes: classes.value.map(([kind]) => kind) };
});

async function errorTile({ rows, columns, height, width }: TileRequest) {
  const [row, column] = [rows[0], columns[0]];
  const size = { rows: rows[1] - row, columns: columns[1] - column };
  return engine.errorTile(address, { row, column, ...size, cellRows: height, cellColumns: width });
}

const tile = computed(() => {
  const classOf = Object.values(ELEMENT_STATE).map((state) =>
    Math.max(
      classes.value.findIndex(([, states]) => states.includes(state)),
      0,
    ),
  );
  return async (request: TileRequest): Promise<Tile> => {
    const { viewport, rowsPerCell, columnsPerCell, states, errors } = await errorTile(request);
    return {
      height: viewport.cellRows,
      width: viewport.cellColumns,
      rowsPerPixel: rowsPerCell,
      columnsPerPixel: columnsPerCell,
      values: errors.map((error, index) =>
        states[index] === ELEMENT_STATE.nonFinite ? NaN : error,
      ),
      classes: states.map((state) => classOf[state]),
    };
  };
});

function areasOf({ row, column, rows, columns, period }: MapRegion): Area[] {
  const repeats = period ? Math.ceil((detail.map.columns - column) / period) : 1;
  return Array.from({ length: Math.min(repeats, MAX_REPEATS) }, (_, index) => {
    const start = column + index * (period ?? 0);
    return { rows: [row, row + rows], columns: [start, start + columns] };
  });
}

const marks = computed(() => {
  if (comparison) return undefined;
  const best = table.findings.find(({ row, regions }) => row === address.row && regions);
  return best?.regions?.flatMap(areasOf);
});

const cell = computed(() => {
  const [flat, { columns }] = [table.selectedElement, detail.map];
  return flat === undefined
    ? undefined
    : { row: Math.floor(flat / columns), column: flat % columns };
});

/** A pixel stands for its worst element, so that is the one that a click means. */
async function pick(area: Area): Promise<void> {
  table.selectedElement = (await errorTile({ ...area, height: 1, width: 1 })).worst[0];
}
</script>

<template>
  <figure class="stack">
    <figcaption class="inline">
      <span class="caption">Error map</span>
      <span class="muted note">
        {{ difference }} over {{ detail.got.dtype }}{{ indexText(detail.shape) }}{{ layoutText }}
      </span>
    </figcaption>
    <HeatMap
      v-if="detail.map.rows * detail.map.columns > 0"
      class="grow"
      label="Error map"
      :rows="detail.map.rows"
      :columns="detail.map.columns"
      :tile="tile"
      :scale="scale"
      :marks="marks"
      :naming="naming"
      :model-value="cell"
      @update:model-value="
        table.selectedElement = $event && $event.row * detail.map.columns + $event.column
      "
      @pick="pick"
    />
  </figure>
</template>
