import { defineStore } from 'pinia';
import { computed, onWatcherCleanup, ref, shallowRef, watch } from 'vue';
import type {
  BenchResult,
  CacheState,
  StageRatio,
  StageTime,
} from '../../../../core/protocol/bench';
import { variantOf } from '../../../../core/protocol/beside';
import type { Row } from '../../../../core/protocol/result';
import type { RunRequest } from '../../../../core/protocol/run';
import { engine } from '../../bridge';
import { showError } from '../../shell/dialogs';
import { kept } from '../../shell/session';
import { useRunStore } from '../../stores/run';
import { useBesideStore } from '../beside/store';

const LANE = 'timing';
/** Timing holds the device for seconds, so it waits until the typing seems over. */
const PAUSE_MS = 400;

/** While it is on, every version of the case that passes is timed, with side B where there is one. */
export const useTimingStore = defineStore('timing', () => {
  const run = useRunStore();
  const beside = useBesideStore();
  const isOn = ref(false);
  const native = kept('timing.native', false);
  const cache = kept<CacheState>('timing.cache', 'cold');

  /** What the times would be of. It is a new object after any change, and unset until all is checked. */
  const subject = computed(() => {
    const isSettled = run.current && (!beside.side || beside.current);
    if (!isOn.value || !isSettled || run.current.result.verdict !== 'pass') return undefined;
    const side = beside.current?.b.result.verdict === 'pass' ? beside.side : null;
    return { side, native: native.value, cache: cache.value };
  });
  const last = shallowRef<{ of: object; result: BenchResult }>();
  /** The times of exactly what is on screen, or undefined. */
  const current = computed(() =>
    last.value?.of === subject.value ? last.value?.result : undefined,
  );
  const isBusy = computed(() => subject.value !== undefined && !current.value);

  const withSettings = (request: RunRequest): RunRequest & { cache: CacheState } => ({
    ...request,
    adapter: { ...request.adapter, native: native.value || undefined },
    cache: cache.value,
  });

  async function measure(of: NonNullable<typeof subject.value>): Promise<void> {
    const result = await engine.bench({
      ...withSettings({ ...run.request(), texts: beside.request().texts }),
      against: of.side ? variantOf(of.side) : undefined,
      ceilings: true,
      lane: LANE,
    });
    if (of === subject.value) last.value = { of, result };
  }

  watch(subject, (of) => {
    if (!of) return;
    const timer = setTimeout(() => void measure(of).catch(showError), PAUSE_MS);
    onWatcherCleanup(() => {
      clearTimeout(timer);
      if (last.value?.of !== of) void engine.stop(LANE);
    });
  });
  watch(
    () => run.casePath,
    () => (isOn.value = false),
  );

  const isOf = (row: Row) => (item: Pick<StageRatio, 'stage' | 'arm'>) =>
    item.stage === row.stage && item.arm === row.arm && !row.challenge;
  const timeOf = (row: Row): StageTime | undefined => current.value?.stages.find(isOf(row));
  const ratioOf = (row: Row): StageRatio | undefined =>
    current.value?.against?.ratios.find(isOf(row));

  return { isOn, native, cache, current, isBusy, withSettings, timeOf, ratioOf };
});
