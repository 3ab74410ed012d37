import { computed, reactive, shallowRef } from 'vue';
import { unravel } from '../../../../core/compare/shapes';
import type { Plane } from '../../../../core/protocol/capture';
import type { Cell } from '../../components/heat-map/types';

type Axes = Pick<Plane, 'rowAxis' | 'columnAxis'>;

export interface Cursor {
  shape: readonly number[];
  index: number[];
  /** The position in C order. */
  flat: number;
  plane: Plane;
  /** The plane's size, and the cursor's place in it. */
  rows: number;
  columns: number;
  cell: Cell;
  moveTo(flat: number): void;
  moveToCell(cell: Cell): void;
  setIndex(index: number[]): void;
  setAxis(side: keyof Axes, axis: number): void;
}

/** The last two axes that have more than one entry. */
function lastAxes(shape: readonly number[]): Axes {
  const long = shape.flatMap((size, axis) => (size > 1 ? axis : []));
  return { rowAxis: long.at(-2) ?? null, columnAxis: long.at(-1) ?? null };
}

/** One element, and the plane through it. Both stay while the shape does, from layer to layer. */
export function useCursor(shape: () => readonly number[]): Cursor {
  const shapeKey = computed(() => shape().join());
  const chosen = shallowRef<Axes & { index: number[]; shapeKey: string }>();
  const state = computed(() =>
    chosen.value?.shapeKey === shapeKey.value
      ? chosen.value
      : { ...lastAxes(shape()), index: shape().map(() => 0), shapeKey: shapeKey.value },
  );

  const along = (list: readonly number[], axis: number | null, otherwise: number) =>
    axis === null ? otherwise : list[axis];

  /** The same object while the cursor moves within it, so that nothing is read again. */
  const plane = computed((before?: Plane): Plane => {
    const { rowAxis, columnAxis, index } = state.value;
    const held = index.map((at, axis) => (axis === rowAxis || axis === columnAxis ? 0 : at));
    const now = { rowAxis, columnAxis, index: held };
    return before && JSON.stringify(before) === JSON.stringify(now) ? before : now;
  });

  function setIndex(index: number[]): void {
    chosen.value = { ...state.value, index };
  }

  const cell = computed((): Cell => {
    const { rowAxis, columnAxis, index } = state.value;
    return { row: along(index, rowAxis, 0), column: along(index, columnAxis, 0) };
  });

  function moveToCell({ row, column }: Cell): void {
    const { rowAxis, columnAxis, index } = state.value;
    setIndex(index.map((at, axis) => (axis === rowAxis ? row : axis === columnAxis ? column : at)));
  }

  /** Taking the other side's axis swaps the two. */
  function setAxis(side: keyof Axes, axis: number): void {
    const other = side === 'rowAxis' ? 'columnAxis' : 'rowAxis';
    const swapped = state.value[other] === axis && { [other]: state.value[side] };
    chosen.value = { ...state.value, ...swapped, [side]: axis };
  }

  return reactive({
    shape: computed(shape),
    index: computed(() => state.value.index),
    flat: computed(() =>
      state.value.index.reduce((flat, at, axis) => flat * shape()[axis] + at, 0),
    ),
    rows: computed(() => along(shape(), state.value.rowAxis, 1)),
    columns: computed(() => along(shape(), state.value.columnAxis, 1)),
    moveTo: (flat: number) => setIndex(unravel(flat, shape())),
    ...{ plane, cell, moveToCell, setIndex, setAxis },
  });
}
