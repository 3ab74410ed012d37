import { useElementSize, useEventListener } from '@vueuse/core';
import { computed, shallowRef, watch, type ComputedRef, type Ref } from 'vue';

/** A browser lays out nothing much larger, and a tensor may have a billion rows. */
const MAX_SCROLL_PX = 2 ** 22;

/** Down, then across. */
export type Pair = [number, number];

type Measure = 'viewPx' | 'travelPx' | 'fitting' | 'total' | 'corner';
type GridWindow = Record<Measure, ComputedRef<Pair>> & { reveal: (cell: Pair) => void };

const both = (at: (axis: 0 | 1) => number): Pair => [at(0), at(1)];
const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(max, value));

/** Which cells of a grid of any size are in view. The scroll bars follow and lead in proportion. */
export function useGridWindow(
  scroller: Readonly<Ref<HTMLElement | null>>,
  extent: (fitting: Pair) => Pair,
  cellPx: () => Pair,
  headerPx: () => Pair,
): GridWindow {
  const { width, height } = useElementSize(scroller);
  const viewPx = computed((): Pair => [height.value, width.value]);
  const fitting = computed(() =>
    both((axis) =>
      Math.max(1, Math.floor((viewPx.value[axis] - headerPx()[axis]) / cellPx()[axis])),
    ),
  );
  const total = computed(() => extent(fitting.value));
  const last = computed(() => both((axis) => Math.max(0, total.value[axis] - fitting.value[axis])));
  const travelPx = computed(() =>
    both((axis) => Math.min(last.value[axis] * cellPx()[axis], MAX_SCROLL_PX)),
  );

  /** In cells, with the fraction that a touchpad has left. */
  const position = shallowRef<Pair>([0, 0]);
  const moveTo = (at: (axis: 0 | 1) => number) =>
    (position.value = both((axis) => clamp(at(axis), 0, last.value[axis])));
  const corner = computed(() =>
    both((axis) => Math.min(Math.round(position.value[axis]), last.value[axis])),
  );

  const scrolledPx = (): Pair => [scroller.value?.scrollTop ?? 0, scroller.value?.scrollLeft ?? 0];
  let placedPx: Pair = [0, 0];
  watch(
    [position, travelPx],
    () => {
      const [top, left] = both(
        (axis) => (position.value[axis] / (last.value[axis] || 1)) * travelPx.value[axis],
      );
      scroller.value?.scrollTo({ top, left });
      placedPx = scrolledPx();
    },
    { flush: 'post' },
  );
  useEventListener(scroller, 'scroll', () => {
    const px = scrolledPx();
    // One pixel of the bar may span many rows, so the echo of a move must not round it.
    if (String(px) === String(placedPx) || width.value === 0) return;
    moveTo((axis) =>
      px[axis] === placedPx[axis]
        ? position.value[axis]
        : (px[axis] / (travelPx.value[axis] || 1)) * last.value[axis],
    );
  });
  useEventListener(
    scroller,
    'wheel',
    (event) => {
      event.preventDefault();
      const px = event.shiftKey ? [0, event.deltaX + event.deltaY] : [event.deltaY, event.deltaX];
      moveTo((axis) => position.value[axis] + px[axis] / cellPx()[axis]);
    },
    { passive: false },
  );

  /** A neighbour scrolls into view, and a distant cell comes to the middle. */
  function reveal(cell: Pair): void {
    moveTo((axis) => {
      const [now, size] = [corner.value[axis], fitting.value[axis]];
      const nearest = clamp(now, cell[axis] + 1 - size, cell[axis]);
      return Math.abs(nearest - now) > 1 ? cell[axis] - (size >> 1) : nearest;
    });
  }

  return { viewPx, travelPx, fitting, total, corner, reveal };
}
